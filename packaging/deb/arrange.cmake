# CPack runs this on the installed files, to put them as Debian wants them.
set(root ${CPACK_TEMPORARY_DIRECTORY})
set(documents ${root}/usr/share/doc/lodeminer)

file(MAKE_DIRECTORY ${root}/etc/lodeminer)
execute_process(COMMAND gzip -9n ${root}/usr/share/man/man1/lodeminer.1 COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${documents}/NOTICE ${documents}/copyright)
