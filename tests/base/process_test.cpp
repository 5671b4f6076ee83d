#include "base/system/process.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/system/foreground.hpp"
#include "base/system/temporary_folder.hpp"
#include "base/system/watchdog.hpp"
#include "base/system/workers.hpp"

namespace cu2cl::system {
namespace {

TEST(Process, GivesItsOutputInEnglish) {
    set_environment("LC_ALL", "POSIX");
    const ProgramRun run = run_for_output({"sh", "-c", "echo \"$LC_ALL $0\"; echo error >&2; exit 3", "$HOME;"});
    EXPECT_EQ(run.output, "C $HOME;\nerror\n");
    EXPECT_FALSE(run.has_succeeded);
    EXPECT_TRUE(run_for_output({"true"}).has_succeeded);
    EXPECT_THAT([] { run_for_output({"/no/such/program"}); },
                testing::ThrowsMessage<std::system_error>(testing::HasSubstr("cannot start '/no/such/program'")));
}

TEST(Process, GetsDescriptorsThatChangePlaces) {
    const MemoryFile a("a");
    const MemoryFile b("b");
    const MemoryFile output;
    Process process({{"cat", a.path(), b.path()},
                     {{standard_output, output.number()}, {a.number(), b.number()}, {b.number(), a.number()}}});
    EXPECT_EQ(process.wait()->exit_status, 0);
    EXPECT_EQ(output.contents(), "ba");
}

TEST(Process, InheritsOnlyWhatItShould) {
    set_environment("CU2CL_TEST_WORD", "variable");
    const MemoryFile output;
    const Descriptor inheritable(dup2(output.number(), 200));
    for (const Inheritance inherits : {Inheritance::everything, Inheritance::environment, Inheritance::nothing}) {
        const char* script = "echo $CU2CL_TEST_WORD $([ -e /proc/self/fd/200 ] && echo descriptor).";
        Process({{"/bin/sh", "-c", script}, {{standard_output, output.number()}}, inherits}).wait();
    }
    EXPECT_EQ(output.contents(), "variable descriptor.\nvariable .\n.\n");
}

TEST(Process, EndsWithItsObject) {
    const int id = Process({{"sleep", "600"}}).id();
    EXPECT_EQ(kill(id, 0), -1);
}

TEST(Process, TellsASignalFromAStatus) {
    EXPECT_EQ(Process({{"sh", "-c", "exit 137"}}).wait()->signal, 0);
    const Outcome killed = *Process({{"sh", "-c", "kill -KILL $$"}}).wait();
    EXPECT_EQ(killed.signal, SIGKILL);
    EXPECT_EQ(killed.exit_status, 137);
}

TEST(Foreground, PassesASignalOnAndThenEndsByIt) {
    const auto interrupted = [] {
        try {
            run_program({"sh", "-c", "kill -TERM $PPID; exec sleep 600"});
        } catch (const Interruption& interruption) {
            interruption.end_process();
        }
    };
    EXPECT_EXIT(interrupted(), testing::KilledBySignal(SIGTERM), "");
}

TEST(TemporaryFolder, GoesEvenIfItsProcessIsKilled) {
    std::filesystem::path path;
    {
        const TemporaryFolder folder;
        path = folder.path();
        write_files({{path / "deep/file", "text"}});
    }
    EXPECT_FALSE(system::exists(path));

    // The pipe ends when the last process that has it does.
    Pipe pipe;
    const auto killed = [&] {
        dup2(pipe.writer.number(), standard_output);
        const TemporaryFolder folder;
        write_all(standard_output, folder.path().string());
        static_cast<void>(std::raise(SIGKILL));
    };
    EXPECT_EXIT(killed(), testing::KilledBySignal(SIGKILL), "");
    pipe.writer.close();
    path = read_to_end(pipe.reader.number()).value();
    EXPECT_TRUE(path.is_absolute());
    EXPECT_FALSE(system::exists(path));
}

TEST(Workers, OneThatDiesLosesOnlyItsOwnResult) {
    const auto work = [](std::size_t index) {
        if (index == 1) static_cast<void>(std::raise(SIGKILL));
        return std::string(index * 5000, 'x');
    };
    EXPECT_THAT(run_in_processes(
                    3, 2, [](std::size_t) {}, work),
                testing::ElementsAre("", std::nullopt, std::string(10000, 'x')));
}

TEST(Watchdog, NamesACrashOrALoopWithoutEnd) {
    const auto watched = [](bool crashes) {
        const Watchdog watchdog({1, 64, "it crashed", "too slow", "too large"});
        while (!crashes || std::raise(SIGSEGV) != 0) getppid();
    };
    EXPECT_EXIT(watched(true), testing::ExitedWithCode(1), "it crashed");
    EXPECT_EXIT(watched(false), testing::ExitedWithCode(1), "too slow");
}

}  // namespace
}  // namespace cu2cl::system
