include(GNUInstallDirs)

install(TARGETS lodeminer)
install(FILES ${PROJECT_BINARY_DIR}/lodeminer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/lodeminer.bash RENAME lodeminer
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../LICENSE config.example.json TYPE DOC)
install(FILES ../README.md ../CHANGELOG.md TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

# systemd looks in lib/ on every architecture.
install(FILES systemd/lodeminer.service DESTINATION lib/systemd/system)
install(FILES systemd/lodeminer.sysusers RENAME lodeminer.conf DESTINATION lib/sysusers.d)
