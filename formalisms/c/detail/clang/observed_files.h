#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "hone/formalisms/c/detail/clang/linker.h"

namespace hone::c::front {

/// The real file system, which tells an observer what Clang looks for. A search that fails counts too, since
/// a file in that place would change the program.
class ObservedFiles final : public llvm::vfs::ProxyFileSystem {
 public:
  /// Clang has the text of `given` already. Each has a file system of its own, so that threads share none.
  explicit ObservedFiles(FileObserver observer, std::string given = {})
      : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()),
        observer_(std::move(observer)),
        given_(std::move(given)) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    llvm::ErrorOr<llvm::vfs::Status> found = ProxyFileSystem::status(path);
    if (!found || !found->isDirectory()) tell(path.str());
    return found;
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    tell(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  void tell(const std::string& path) const {
    if (observer_ && path != given_ && !path.starts_with(kOwnHeaders)) observer_(path);
  }

  FileObserver observer_;
  std::string given_;
};

}  // namespace hone::c::front
