#include "base/system/files.hpp"

#include "base/system/folder.hpp"
#include "base/system/private_files.hpp"
#include "base/system/temporary_folder.hpp"
#include "refusal.hpp"

namespace cu2cl::system {
namespace {

namespace fs = std::filesystem;
using test::refuses;
using Words = std::vector<std::string>;

class Files : public testing::Test {
protected:
    const TemporaryFolder scratch;
    const fs::path a = scratch.path() / "a";
    const fs::path b = scratch.path() / "b";
    const Folder folder = Folder::open(scratch.path());
};

TEST_F(Files, AreReadWholeOrRefused) {
    const std::string bytes = std::string(10000, '\0') + "\r\n";
    write_files({{a, bytes}, {b / "empty", ""}});
    EXPECT_EQ(read_file(a), bytes);
    EXPECT_EQ(read_file(b / "empty"), "");
    EXPECT_FALSE(read_file(b / "absent"));
    EXPECT_THAT([&] { read_file(b); }, refuses("is not a file"));
}

TEST_F(Files, AreWrittenAllOrNone) {
    write_files({{a, "old"}, {b, "old"}});
    fs::permissions(b, fs::perms::owner_read);
    const auto write_both = [&] { write_files({{a, "new"}, {b, "new"}}); };
    EXPECT_THAT(write_both, refuses("is read-only"));
    fs::remove(b);
    fs::create_symlink(a, b);
    EXPECT_THAT(write_both, refuses("is a symbolic link"));
    EXPECT_EQ(read_file(a), "old");
    EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 2);
}

TEST_F(Files, KeepTheirPermissionsAndAreNotTouchedForNothing) {
    write_files({{a, "old"}});
    fs::permissions(a, fs::perms::owner_all);
    const std::string stamp = stamp_of(a);
    write_files({{a, "old"}});
    EXPECT_EQ(stamp_of(a), stamp);
    write_files({{a, "new"}});
    EXPECT_NE(stamp_of(a), stamp);
    folder.write("a", {"new", "er"});
    EXPECT_EQ(read_file(a), "newer");
    EXPECT_EQ(fs::status(a).permissions(), fs::perms::owner_all);
}

TEST_F(Files, AFolderGivesOnlyWhatIsInIt) {
    for (const char* name : {"f10", "f2", ".hidden"}) folder.write(name, {"text"});
    fs::create_symlink("f2", a);
    EXPECT_EQ(folder.names(), (Words{"a", "f2", "f10"}));
    EXPECT_EQ(folder.file("f2").text(2, 100), "xt");
    EXPECT_THAT([&] { folder.file("a"); }, refuses("is a symbolic link"));
    EXPECT_THAT([&] { folder.child(".."); }, refuses("is not a plain file name"));
    EXPECT_THAT([&] { folder.file("b"); }, refuses("cannot open " + b.string() + ": No such file"));
}

TEST_F(Files, ThoseThatOthersCanWriteAreNotPrivate) {
    write_private_file(a / "entry", "text");
    EXPECT_EQ(read_private_file(a / "entry"), "text");
    EXPECT_TRUE(make_private_folder(a));
    for (const fs::path& path : {a, a / "entry"}) fs::permissions(path, fs::perms::others_write, fs::perm_options::add);
    EXPECT_FALSE(read_private_file(a / "entry"));
    EXPECT_FALSE(make_private_folder(a));
    EXPECT_TRUE(make_writable_folder(a));
}

}  // namespace
}  // namespace cu2cl::system
