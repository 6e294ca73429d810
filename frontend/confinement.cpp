// Confines the compile of code that is not trusted, such as a student's, if the plugin has the
// argument -fplugin-arg-spmdconfine-on. The code under the working folder is then the guest's. It
// can read only that folder and the header search path, cannot pass for a system header, in which
// less is checked, and cannot change what the checker takes the library's constants to be.
#include "skeleton/communication.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace clang;
namespace vfs = llvm::vfs;

namespace
{

bool lies_under(StringRef path, StringRef folder)
{
    return !folder.empty() && path.consume_front(folder.rtrim('/')) && path.starts_with("/");
}

class ConfinedFiles : public vfs::ProxyFileSystem
{
    std::string home;
    std::vector<std::string> roots;

    std::string real_path(const Twine &path)
    {
        SmallString<256> real;
        return getRealPath(path, real) ? std::string() : std::string(real);
    }

    // The links that a system puts among its headers may lead anywhere, but `..` may not.
    bool admits(const Twine &path)
    {
        std::string spelled = path.str(), real = real_path(path);
        bool climbs = llvm::is_contained(
            llvm::make_range(llvm::sys::path::begin(spelled), llvm::sys::path::end(spelled)), "..");
        return llvm::any_of(roots, [&](const std::string &root) {
            return lies_under(real, root) || (!climbs && lies_under(spelled, root));
        });
    }

  public:
    explicit ConfinedFiles(IntrusiveRefCntPtr<vfs::FileSystem> files)
        : ProxyFileSystem(std::move(files)), home(real_path(".")), roots{home}
    {
    }

    void admit(const std::string &folder)
    {
        if (std::string real = real_path(folder); !real.empty())
            roots.insert(roots.end(), {folder, real});
    }

    bool is_guests(StringRef path)
    {
        return lies_under(real_path(path), home);
    }

    llvm::ErrorOr<vfs::Status> status(const Twine &path) override
    {
        llvm::ErrorOr<vfs::Status> found = ProxyFileSystem::status(path);
        if (found && (found->isDirectory() || (found->isRegularFile() && admits(path))))
            return found;
        return std::make_error_code(std::errc::no_such_file_or_directory);
    }

    llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        if (llvm::ErrorOr<vfs::Status> found = status(path); !found)
            return found.getError();
        return ProxyFileSystem::openFileForRead(path);
    }
};

struct Confinement {
    CompilerInstance &compiler;
    IntrusiveRefCntPtr<ConfinedFiles> files;
    llvm::MapVector<IdentifierInfo *, MacroInfo *> constants{}; // the library's; or null
    llvm::DenseMap<FileID, bool> owners{};

    bool is_guests(SourceLocation location)
    {
        SourceManager &sources = compiler.getSourceManager();
        FileID id = sources.getFileID(sources.getExpansionLoc(location));
        OptionalFileEntryRef file = sources.getFileEntryRefForID(id);
        auto [answer, is_new] = owners.try_emplace(id);
        if (is_new)
            answer->second = file && files->is_guests(file->getName());
        return answer->second;
    }
};

struct DirectiveWatcher : PPCallbacks {
    std::shared_ptr<Confinement> confinement;

    void FileChanged(SourceLocation location, FileChangeReason, SrcMgr::CharacteristicKind kind,
                     FileID) override
    {
        if (!SrcMgr::isSystem(kind) || !confinement->is_guests(location))
            return;
        DiagnosticsEngine &diagnostics = confinement->compiler.getDiagnostics();
        diagnostics.Report(location, diagnostics.getCustomDiagID(
                                         DiagnosticsEngine::Fatal,
                                         "a submission may not mark its code as a system header"));
    }

    void MacroDefined(const Token &token, const MacroDirective *directive) override
    {
        IdentifierInfo *name = token.getIdentifierInfo();
        if (!is_communication_constant(name->getNameStart()))
            return;
        MacroInfo *&kept = confinement->constants[name];
        SourceManager &sources = confinement->compiler.getSourceManager();
        if (!kept && sources.isInSystemHeader(token.getLocation()))
            kept = const_cast<MacroInfo *>(directive->getMacroInfo());
    }
};

// The skeleton takes the constants from the macros as they stand at the end of the unit.
struct ConstantRestorer : ASTConsumer {
    std::shared_ptr<Confinement> confinement;

    void HandleTranslationUnit(ASTContext &) override
    {
        Preprocessor &preprocessor = confinement->compiler.getPreprocessor();
        for (auto [name, macro] : confinement->constants) {
            if (preprocessor.getMacroInfo(name) == macro)
                continue;
            if (macro)
                preprocessor.appendDefMacroDirective(name, macro);
            else
                preprocessor.appendMacroDirective(
                    name, new (preprocessor.getPreprocessorAllocator()) UndefMacroDirective(
                              preprocessor.getMacroInfo(name)->getDefinitionLoc()));
        }
    }
};

class ConfiningAction : public PluginASTAction
{
    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }

    bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &arguments) override
    {
        return llvm::is_contained(arguments, "on");
    }

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        FileManager &manager = compiler.getFileManager();
        auto files = llvm::makeIntrusiveRefCnt<ConfinedFiles>(manager.getVirtualFileSystemPtr());
        for (const HeaderSearchOptions::Entry &entry : compiler.getHeaderSearchOpts().UserEntries)
            files->admit(entry.Path);
        manager.setVirtualFileSystem(files);

        auto confinement = std::make_shared<Confinement>(Confinement{compiler, files});
        auto watcher = std::make_unique<DirectiveWatcher>();
        watcher->confinement = confinement;
        compiler.getPreprocessor().addPPCallbacks(std::move(watcher));
        auto restorer = std::make_unique<ConstantRestorer>();
        restorer->confinement = confinement;
        return restorer;
    }
};

// The registry links its entries into a list, so this one cannot be const.
// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
FrontendPluginRegistry::Add<ConfiningAction> registration("spmdconfine", "confine a guest's code");

} // namespace
