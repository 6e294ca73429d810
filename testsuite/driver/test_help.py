"""--help, --version, the man pages and the shells' completions."""

import re
import shutil
import unittest

from harness import BIN, CLANG, ROOT, DriverTest
from terminal import on_terminal

SHARE = BIN.parent / "share"
WRAPPERS = ("spmdclang", "spmdclang++")

# What is typed before a tab, and the arguments that the program then gets.
COMPLETIONS = (
    ("spmd ex", "explain"),
    ("spmd explain unsa", "explain unsafe-send"),
    ("spmd check mist", "check mistyped.c"),
    ("spmd check --spmd-ba", "check --spmd-baseline"),
    ("spmd check --spmd-sarif=mist", "check --spmd-sarif=mistyped.c"),
    ("spmd check -Werror=spmd-dea", "check -Werror=spmd-deadlock"),
    ("spmd check -p m", "check -p make-here"),
    ("spmd grade --format=j", "grade --format=junit"),
    ("spmd grade m", "grade make-here"),
    ("spmdclang -Wno-spmd-le", "-Wno-spmd-leak"),
    ("spmdclang -showme:inc", "-showme:incdirs"),
    ("spmdclang++ -c ring.cp", "-c ring.cpp"),
)


def options_in(text):
    return set(re.findall(r"(?:^ +|, )(--?[A-Za-z][\w-]*)", text, re.MULTILINE))


class Help(DriverTest):
    def commands(self):
        listing = self.silent("spmd --help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
        return re.findall(r"^  (\w+)", listing, re.MULTILINE)

    def test_every_command(self):
        self.assertEqual(self.commands(), ["check", "explain", "net", "run", "grade", "lsp"])
        version = self.silent("spmd --version").stdout
        for command in self.commands():
            text = self.silent(f"spmd {command} --help").stdout
            self.assertTrue(text.startswith(f"Usage: spmd {command} "), text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
            self.assertEqual(self.silent(f"spmd help {command}").stdout, text)
            self.assertEqual(self.silent(f"spmd {command} --version").stdout, version)
        for option in ("--help", "--version"):
            self.assertEqual(self.silent(f"spmd-tools {option}").stdout,
                             self.silent(f"spmd {option}").stdout)
        self.says("spmd help chek", "unknown command 'chek'", status=2)

    def test_others_options_are_not_ours(self):
        for command in ("check absent.c -- --help", "run -n 2 ./absent --help"):
            self.assertEqual(self.sh(f"spmd {command}", status=2).stdout, "")

    def test_every_option_that_is_parsed_is_described(self):
        parsed = set(re.findall(r'\{"(--spmd-[a-z-]+)"', (ROOT / "driver/options.c").read_text()))
        self.assertIn("--spmd-sarif", parsed)
        usage = (ROOT / "docs/usage.md").read_text()
        self.assertEqual([option for option in parsed if f"`{option}" not in usage], [])
        for program in ("spmd check", *WRAPPERS):
            self.assertLessEqual(parsed, options_in(self.silent(f"{program} --help").stdout))

    def test_wrappers_add_their_version_to_clangs(self):
        clangs = self.sh(f"{CLANG} --version").stdout
        version = self.silent("spmd --version").stdout.splitlines()[0].partition(" ")[2]
        for wrapper in WRAPPERS:
            self.assertEqual(self.silent(f"{wrapper} --version").stdout,
                             f"{clangs}{wrapper} {version}\n")
        self.assertEqual(self.silent("spmdclang -fno-spmd --version").stdout, clangs)

    @unittest.skipUnless(shutil.which("man"), "there is no man")
    def test_man_pages(self):
        helps = {wrapper: [wrapper] for wrapper in WRAPPERS}
        helps["spmd"] = [f"spmd {command}" for command in self.commands()]
        for program, commands in helps.items():
            page = self.silent(f"man --warnings=w -M {SHARE}/man {program}", MANWIDTH="80").stdout
            self.assertRegex(page, rf"NAME\n +{re.escape(program)} - ")
            self.assertIn("unsafe-send", page)
            for command in commands:
                self.assertLessEqual(options_in(self.sh(f"{command} --help").stdout),
                                     options_in(page))

    def test_installed(self):
        if not (BIN.parent / "cmake_install.cmake").exists():
            self.skipTest("the programs are not in a build folder")
        self.sh(["cmake", f"-DCMAKE_INSTALL_PREFIX={self.temporary}", "-P",
                 BIN.parent / "driver/cmake_install.cmake"])
        for program in ("spmd", *WRAPPERS):
            for name in (f"man/man1/{program}.1", f"bash-completion/completions/{program}",
                         f"zsh/site-functions/_{program}",
                         f"fish/vendor_completions.d/{program}.fish"):
                self.assertTrue((self.temporary / "share" / name).is_file(), name)


class Completion(DriverTest):
    def setUp(self):
        super().setUp()
        (self.folder / "make-here").mkdir()
        self.environment.update(HOME=str(self.temporary), XDG_CONFIG_HOME=str(self.temporary),
                                XDG_DATA_HOME=str(self.temporary))

    def require(self, shell):
        if not shutil.which(shell):
            self.skipTest(f"there is no {shell}")

    def type_into(self, shell, set_up):
        self.require(shell[0])
        self.write("set-up", set_up + "".join(f'\nfunction {program} {{ echo "$*" >> got; }}'
                                              for program in ("spmd", *WRAPPERS)))
        typed = "".join(f"{start}\t\n" for start, _ in COMPLETIONS)
        on_terminal(self, shell, f"source ./set-up\n{typed}exit\n")
        self.assertEqual([line.rstrip("/=") for line in self.read("got").decode().splitlines()],
                         [arguments for _, arguments in COMPLETIONS])

    def test_bash(self):
        self.type_into(["bash", "--norc"],
                       f'for file in "{SHARE}"/bash-completion/completions/*; do . "$file"; done')

    def test_zsh(self):
        self.type_into(["zsh", "-f"], f'fpath+=("{SHARE}/zsh/site-functions")\n'
                                      "autoload -U compinit; compinit -u -D")

    def test_fish(self):
        self.require("fish")
        script = f'set -p fish_complete_path "{SHARE}/fish/vendor_completions.d"\n' + "".join(
            f"complete -C '{start}' | head -n 1 | cut -f 1\n" for start, _ in COMPLETIONS)
        words = self.silent(["fish", "--no-config", "-c", script]).stdout.splitlines()
        self.assertEqual([word.rstrip("/=") for word in words],
                         [arguments.split()[-1] for _, arguments in COMPLETIONS])


if __name__ == "__main__":
    unittest.main()
