#include <gmock/gmock.h>

// A program whose tests were all skipped says so to CTest, which would otherwise report it as passed.
int main(int argc, char** argv) {
    constexpr int skipped = 77;
    testing::InitGoogleMock(&argc, argv);
    const int status = RUN_ALL_TESTS();
    const testing::UnitTest& run = *testing::UnitTest::GetInstance();
    return status == 0 && run.skipped_test_count() > 0 && run.successful_test_count() == 0 ? skipped : status;
}
