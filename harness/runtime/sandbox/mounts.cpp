#include "runtime/sandbox/mounts.hpp"

#include "runtime/project_probe/area.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace pest::sandbox {
namespace {

const std::string scratch = "/dev/pest/scratch";

int open_path(const std::string& path) {
    const int descriptor = open(path.c_str(), O_PATH | O_CLOEXEC);
    require(descriptor >= 0, "open " + path);
    return descriptor;
}

// Unlike a user's path, it holds no comma or colon to upset a mount's options.
std::string path_of(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

void set_read_only(const std::string& path, bool read_only, unsigned flags) {
    mount_attr attributes{};
    (read_only ? attributes.attr_set : attributes.attr_clr) = MOUNT_ATTR_RDONLY;
    require(mount_setattr(AT_FDCWD, path.c_str(), flags, &attributes, sizeof attributes) == 0,
            "set who may write to " + path);
}

void make_folders(const std::string& path) {
    for (std::size_t end = 0; end != path.npos;)
        mkdir(path.substr(0, end = path.find('/', end + 1)).c_str(), 0755);
}

void make_file(const std::string& path) { close(open(path.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600)); }

bool is_within(const std::string& path, const std::string& folder) {
    return (path + '/').starts_with(folder + '/');
}

} // namespace

void require(bool done, const std::string& step) {
    if (done)
        return;
    std::fprintf(stderr, "cannot %s: %s\n", step.c_str(), std::strerror(errno));
    _exit(cannot_start);
}

Mounts::Mounts(const Layout& layout) : layout_(layout) {
    require(mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0, "make mounts private");
    require(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, nullptr) == 0, "mount /proc");
    for (const char* path :
         std::initializer_list<const char*>{"/tmp", "/var/tmp", "/dev/shm", std::getenv("HOME"),
                                            std::getenv("TMPDIR"), std::getenv("PEST_CACHE")}) {
        char* const real = path != nullptr ? realpath(path, nullptr) : nullptr;
        const auto covers_it = [&](const Source& other) { return is_within(real, other.path); };
        if (real != nullptr && std::strcmp(real, "/") != 0 && std::ranges::none_of(shared_, covers_it))
            shared_.push_back({real, open_path(real)});
        std::free(real);
    }
    for (const std::string& path : layout.layers) {
        const std::string upper = layout.workspace + "/upper/" + std::to_string(layers_.size());
        layers_.push_back({path, open_path(path)});
        uppers_.push_back({upper, open_path(upper)});
    }
    make_devices();
    for (const std::string& path : layout.writable)
        kept_.push_back({path, open_path(path)});
    mount_views();
}

// A /dev of harmless devices, with PEST's own files in it.
void Mounts::make_devices() {
    const std::string staged = layout_.workspace + "/dev";
    const int root = open_tree(AT_FDCWD, "/", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
    require(root >= 0 && mount("tmpfs", staged.c_str(), "tmpfs", MS_NOSUID, "mode=755") == 0, "mount /dev");
    const auto in_staged = [&](const std::string& path) { return staged + path.substr(std::strlen("/dev")); };
    for (const std::string device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}) {
        make_file(in_staged(device));
        require(mount(device.c_str(), in_staged(device).c_str(), nullptr, MS_BIND, nullptr) == 0,
                "mount " + device);
    }
    for (const char* folder : {"/dev/shm", "/dev/pts", host_root, scratch.c_str(), "/dev/pest/empty"})
        make_folders(in_staged(folder));
    const std::string tables = host_root + layout_.workspace + "/tables";
    for (const auto& [target, link] : {std::pair("/proc/self/fd", "/dev/fd"),
                                       {"fd/0", "/dev/stdin"},
                                       {"fd/1", "/dev/stdout"},
                                       {"fd/2", "/dev/stderr"},
                                       {"pts/ptmx", "/dev/ptmx"},
                                       {layout_.workspace.c_str(), workspace_link},
                                       {tables.c_str(), project_area::tables_path}})
        require(symlink(target, in_staged(link).c_str()) == 0, std::string("make ") + link);
    require(mount(staged.c_str(), "/dev", nullptr, MS_MOVE, nullptr) == 0 &&
                move_mount(root, "", AT_FDCWD, host_root, MOVE_MOUNT_F_EMPTY_PATH) == 0,
            "mount /dev");
    close(root);
    mount("devpts", "/dev/pts", "devpts", 0, "newinstance,ptmxmode=0666");
    if (!layout_.building) {
        make_file(project_area::area_path);
        require(truncate(project_area::area_path, sizeof(project_area::Area)) == 0 &&
                    mount(project_area::area_path, project_area::area_path, nullptr, MS_BIND, nullptr) == 0,
                "make shared memory");
    }
    set_read_only("/", true, AT_RECURSIVE);
    set_read_only("/proc", false, 0);
    if (!layout_.building)
        set_read_only(project_area::area_path, false, 0);
}

std::string Mounts::scratch_folder() {
    std::string folder = scratch + '/' + std::to_string(scratch_folders_++);
    mkdir(folder.c_str(), 0777);
    return folder;
}

// What is written to `target` goes to the scratch memory.
bool Mounts::overlay(const std::string& lower, const std::string& target) {
    const std::string options =
        "userxattr,lowerdir=" + lower + ",upperdir=" + scratch_folder() + ",workdir=" + scratch_folder();
    make_folders(target);
    if (mount("overlay", target.c_str(), "overlay", 0, options.c_str()) != 0)
        return false;
    mounted_.push_back(target);
    return true;
}

void Mounts::bind(int source, const std::string& target) {
    require(mount(path_of(source).c_str(), target.c_str(), nullptr, MS_BIND, nullptr) == 0,
            "mount " + target);
    mounted_.push_back(target);
}

void Mounts::mount_layer(std::size_t layer) {
    const std::string& path = layers_[layer].path;
    std::string lower = path_of(layers_[layer].descriptor);
    if (layout_.building) {
        // An overlay's two writable folders must be reached through one mount.
        const std::string workspace = scratch_folder();
        const int real = open_path(host_root + layout_.workspace);
        bind(real, workspace);
        close(real);
        set_read_only(workspace, false, 0);
        const std::string number = std::to_string(layer);
        const std::string options = "userxattr,lowerdir=" + lower + ",upperdir=" + workspace + "/upper/" +
                                    number + ",workdir=" + workspace + "/work/" + number;
        require(mount("overlay", path.c_str(), "overlay", 0, options.c_str()) == 0,
                "lay an overlay on " + path);
        return;
    }
    if (is_within(layout_.workspace, path)) { // the kernel refuses a lower layer that lies inside another
        const std::string options = "userxattr,lowerdir=" + lower + ":/dev/pest/empty";
        lower = scratch_folder();
        require(mount("overlay", lower.c_str(), "overlay", 0, options.c_str()) == 0,
                "lay an overlay on " + path);
    }
    require(overlay(path_of(uppers_[layer].descriptor) + ':' + lower, path), "lay an overlay on " + path);
}

void Mounts::mount_views() {
    require(mount("tmpfs", scratch.c_str(), "tmpfs", MS_NOSUID, "size=4g") == 0, "mount scratch memory");
    mounted_.push_back(scratch);
    // One with mounts of its own inside cannot have an overlay, and stays read-only.
    for (const Source& folder : shared_)
        overlay(path_of(folder.descriptor), folder.path);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer)
        mount_layer(layer);
    for (const Source& folder : kept_) {
        bind(folder.descriptor, folder.path);
        set_read_only(folder.path, false, 0);
    }
    for (const auto& [file, stand_in] : layout_.covers) {
        const int source = open_path(host_root + stand_in);
        bind(source, file);
        close(source);
    }
    room_ = free_room();
}

// Any change to an overlay first makes a file in its upper layer.
unsigned long long Mounts::free_room() const {
    struct statvfs room{};
    statvfs(scratch.c_str(), &room);
    return room.f_ffree;
}

bool Mounts::changed() const { return free_room() != room_; }

void Mounts::renew() {
    for (; !mounted_.empty(); mounted_.pop_back())
        umount2(mounted_.back().c_str(), MNT_DETACH);
    mount_views();
}

} // namespace pest::sandbox
