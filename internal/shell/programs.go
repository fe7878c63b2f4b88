package shell

import (
	"slices"
	"strings"

	"github.com/leanctx/lean-ctx/internal/shell/compress"
)

// wellKnown names the first command's program if it is among tools. Any other name may be private.
func wellKnown(commands [][]string) string {
	if len(commands) == 0 {
		return ""
	}
	for name := range strings.FieldsSeq(tools) {
		if name == program(commands[0]) || name == unversioned(program(commands[0])) {
			return name
		}
	}
	return ""
}

// Classify names the well-known program of a command line whose output could
// be compressed, or else reports whether the line runs lean-ctx already.
func Classify(line string) (name string, wrapped bool) {
	s, err := parse(line)
	if err != nil {
		return "", false
	}
	if slices.ContainsFunc(s.calls, func(c call) bool { return program(c.argv) == "lean-ctx" }) {
		return "", true
	}
	if commands := s.shown(); !compress.Verbatim(commands) && !slices.ContainsFunc(commands, interactive) {
		name = wellKnown(commands)
	}
	return name, false
}

// tools are the allowed programs whose output may be worth compressing. The shell hook wraps these.
const tools = `
git gh glab hg jj svn pre-commit
go gofmt goimports golangci-lint gotestsum govulncheck staticcheck goreleaser
cargo rustc rustfmt rustup
node npm npx pnpm pnpx yarn bun bunx deno corepack tsc tsx ts-node eslint prettier biome oxlint
jest vitest mocha playwright vite webpack esbuild next turbo nx
python pip pipx pipenv uv uvx poetry pdm hatch conda mamba micromamba
pytest tox nox coverage ruff mypy pyright pylint flake8 black isort
make gmake cmake ctest ninja meson bazel just task cc c++ gcc g++ clang clang++ clang-format clang-tidy
java javac mvn mvnw gradle gradlew kotlinc scala sbt dotnet swift xcodebuild zig dart flutter
ruby bundle gem rake rails rspec rubocop php composer phpunit phpstan
elixir mix ghc cabal stack lua luarocks perl Rscript shellcheck shfmt protoc buf
docker docker-compose podman kubectl helm kustomize terraform tofu aws az gcloud
psql mysql sqlite3 mongosh redis-cli
apt apt-get apt-cache dpkg brew journalctl curl wget
grep egrep fgrep rg ag find fd fdfind ls tree diff timeout`

// utilities are allowed too, but print data or nothing.
const utilities = `
cat head tail sed awk gawk jq yq bat nl tac rev cut paste tr sort uniq comm join column fold fmt wc tee cmp patch
strings od xxd hexdump base64 md5sum sha1sum sha256sum shasum file stat du df
mkdir rmdir rm cp mv ln touch chmod mktemp basename dirname realpath readlink
tar gzip gunzip zcat bzip2 xz zstd zip unzip
env printenv xargs nice nohup stdbuf time sleep seq yes expr bc date which whoami id uname hostname nproc
ps pgrep lsof free uptime lean-ctx`

// builtins are always allowed. Those that run other code (eval, exec, source) are not among them.
const builtins = `
: [ alias bg break builtin cd command continue dirs disown echo exit false fg getopts hash jobs kill mapfile
popd printf pushd pwd read readarray return set shift shopt test times trap true type ulimit umask unalias unset wait`

// redirecting are the variables that make an allowed program run some other code.
const redirecting = `PATH LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES BASH_ENV GIT_SSH GIT_SSH_COMMAND GIT_EXTERNAL_DIFF GIT_EXEC_PATH GIT_ASKPASS`
