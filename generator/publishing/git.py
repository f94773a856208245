"""Pushes a built site, and nothing else, to a branch. The working tree, index and local branches are not touched."""

import os
import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path, PurePosixPath

from generator.errors import InputError, listed, quoted
from generator.publishing.marker import MARKER, our_files, with_marker
from generator.publishing.output import write_files

# GitHub keeps a custom domain in this file.
DOMAIN = "CNAME"
_PAGES_SETTINGS = {DOMAIN, ".nojekyll"}
# By path: a file's mode and the id of its contents.
Tree = dict[str, tuple[str, str]]


class Branch:
    """A remote branch as it stands now. One that holds something other than a digest is refused."""

    def __init__(self, folder: Path, url: str, name: str) -> None:
        self._git, self._url, self._reference = partial(_git, folder), url, f"refs/heads/{name}"
        self.shown = f"the branch {name} of {without_credentials(url)}"
        self._tip = self._fetch()
        self._held = self._tree() if self._tip else {}
        self.ours = our_files(self._held, self._read) - {DOMAIN} if MARKER in self._held else set()
        if not self.ours and set(self._held) - _PAGES_SETTINGS:
            raise InputError(
                f"Nothing was pushed: {self.shown} holds files that error-digest did not publish, "
                "so it was left untouched. Name a new branch with --branch."
            )

    def push(self, files: dict[str, bytes]) -> bool:
        """False when the branch already holds exactly this site."""
        with tempfile.TemporaryDirectory() as scratch:
            tree = self._beside_other_files(self._stored(with_marker(files), Path(scratch, "site")))
            if tree == self._held:
                return False
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            entries = "".join(f"{mode} {blob}\t{name}\0" for name, (mode, blob) in tree.items())
            self._git("update-index", "-z", "--index-info", given=entries, **index)
            written = self._git("write-tree", **index)
        parent = ["-p", self._tip] if self._tip else []
        commit = self._git("commit-tree", written, *parent, "-m", "Publish the digest")
        nothing_else = ["--no-follow-tags", "--recurse-submodules=no"]
        self._git("push", "--quiet", *nothing_else, "--", self._url, f"{commit}:{self._reference}")
        return True

    def _fetch(self) -> str | None:
        """The branch's latest commit, or None if there is no such branch yet."""
        try:
            self._git("check-ref-format", self._reference)
        except InputError:
            raise InputError(f"git allows no branch {quoted(self._reference)}. Name another with --branch.") from None
        for line in self._git("ls-remote", "--", self._url, self._reference).splitlines():
            tip, reference = line.split("\t")
            if reference == self._reference:
                self._git("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", self._url, reference)
                return tip
        return None

    def _tree(self) -> Tree:
        listing = self._git("ls-tree", "-r", "-z", "--full-tree", str(self._tip))
        return {name: (mode, blob) for mode, blob, name in re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)\0", listing)}

    def _read(self, name: str) -> bytes:
        return os.fsencode(self._git("cat-file", "blob", self._held[name][1]))

    def _stored(self, files: dict[str, bytes], scratch: Path) -> Tree:
        """Byte for byte: the repository's line-end settings and filters are not meant for the site."""
        # git reads one path to a line, and a name may hold a line break, so the copies are numbered.
        copies = {str(number): data for number, data in enumerate(files.values())}
        write_files(scratch, copies)
        paths = "".join(f"{scratch / number}\n" for number in copies)
        blobs = self._git("hash-object", "-w", "--no-filters", "--stdin-paths", given=paths).split()
        return {name: ("100644", blob) for name, blob in zip(files, blobs, strict=True)}

    def _beside_other_files(self, site: Tree) -> Tree:
        others = {name: entry for name, entry in self._held.items() if name not in self.ours}
        folders = {folder for name in site for folder in _folders_above(name)}
        replaced = {name for name, entry in others.items() if site.get(name, entry) != entry} - _PAGES_SETTINGS
        in_the_way = {name for name in others if name in folders or _folders_above(name) & site.keys()}
        if clashes := sorted(replaced | in_the_way):
            raise InputError(
                f"Nothing was pushed: the site would overwrite {listed(clashes)} on {self.shown}, which error-digest "
                "did not publish. Rename the file there, or the page or dataset here."
            )
        return others | site


def push_urls(folder: Path, remote: str | None) -> list[str]:
    """Where git would push. Unless a remote is named, that is origin, and only of the digest's own repository."""
    name = remote or "origin"
    try:
        urls = _git(folder, "remote", "get-url", "--push", "--all", "--", name).splitlines()
    except InputError as error:
        fix = f"Publishing needs a git repository with a remote: git init, then git remote add {name} URL."
        raise InputError(f"{error} {fix}") from None
    if remote is None and _git(folder, "rev-parse", "--show-prefix"):
        raise InputError(
            f"Nothing was pushed: this digest lies inside the repository {_git(folder, 'rev-parse', '--show-toplevel')}"
            f", whose origin is {' and '.join(map(without_credentials, urls))}. To publish there, add --remote origin. "
            "To publish elsewhere, run git init in the digest's folder, then git remote add origin URL."
        )
    return urls


def changes_to(file: Path) -> str:
    """Every line that a file has had in git. Nothing where there is no repository, or no git."""
    plain = ["--patch", "--format=", "--no-color", "--no-ext-diff"]
    try:
        return _git(file.parent, "log", *plain, "--", file.name, GIT_NO_LAZY_FETCH="1")
    except InputError:
        return ""


def without_credentials(text: str) -> str:
    return re.sub(r"(://)(?:[^/\s]*@)?([^\s?]*)(?:\?\S*)?", r"\1\2", text)


def _folders_above(name: str) -> set[str]:
    return {str(folder) for folder in PurePosixPath(name).parents}


def _git(folder: Path, *arguments: str, given: str = "", **environment: str) -> str:
    command = ["git", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, env=os.environ | environment, input=os.fsencode(given), capture_output=True)
    except FileNotFoundError:
        raise InputError("git is not installed, or not on PATH.") from None
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").split()).rstrip(".")
        raise InputError(f"git {arguments[0]} failed: {without_credentials(reason)}.")
    return os.fsdecode(done.stdout).strip()
