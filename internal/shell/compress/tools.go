package compress

import "sync"

// anyProgram names the row that every program gets, known or not.
const anyProgram = "*"

type passes = []func(*page)

// tools returns the table. A rule matches from the start of a line, and should be too specific to match a message.
var tools = sync.OnceValue(func() []tool {
	return []tool{
		{kind: aside, names: "cd pushd popd echo printf export set unset true false sleep mkdir touch rm cp mv ln chmod test [ : exit wait pwd date"},
		{kind: data, names: "cat bat tac nl head tail less more sed awk gawk cut tr sort uniq paste join comm column fold rev wc xxd od hexdump strings " +
			"base64 zcat jq yq xmllint json.tool grep egrep fgrep zgrep rg ag ack diff cmp curl wget http env printenv man tree du df ps lsof stat file " +
			"seq sha256sum md5sum objdump readelf nm psql mysql sqlite3 redis-cli mongosh aws gcloud az gofmt prettier clang-format lean-ctx " +
			"git gh docker podman docker-compose kubectl helm terraform tofu apt apt-cache dpkg " +
			"go:list go:env go:doc cover pprof cargo:metadata cargo:tree cargo:expand npm:ls npm:list npm:view npm:info npm:outdated npm:audit " +
			"pnpm:list pnpm:ls yarn:list pip:list pip:freeze pip:show uv:tree uv:export"},

		{kind: listing, names: "find fd fdfind", exact: "-exec -execdir -printf -ls -x -X --exec --exec-batch", passes: passes{groupPaths}},
		{kind: listing, names: "ls", passes: passes{groupLongListing}},
		{kind: listing, names: "git:status", exact: "-s -sb --short", passes: passes{trimStatus}},
		{
			kind: listing, names: "git:diff git:show git:log gh:pr",
			exact:  "--format --pretty --word-diff --word-diff-regex --color-words --binary --full-index --raw --jq --template view",
			passes: passes{trimLog, trimDiff},
		},

		{
			names: "gh:run docker:build docker:buildx docker:pull docker:push docker:up docker:down docker-compose:up docker-compose:build " +
				"docker-compose:pull podman:build podman:pull",
			hosts: true, passes: passes{unwrapRelayed},
			rules: []rule{
				progressLines(
					`#\d+ (?:DONE [\d.]+s$|\.\.\.$|sha256:\w+ [\d.]+[kMG]?B / |extracting sha256:|transferring \w+: |resolve \S+ |exporting (?:layers|config|attestation))`,
					`#\d+ \[internal\] load (?:build|\.dockerignore)`, ` ---> (?:Running in |Removed intermediate container )?[0-9a-f]{12}$`,
					` ?[0-9a-f]{12}:? (?:Pulling fs layer|Waiting|Downloading|Verifying Checksum|Download complete|Extracting|Pull complete|`+
						`Already exists|Preparing|Pushed|Layer already exists)`,
					` (?:Container|Network|Volume) \S+ +(?:Creating|Starting|Stopping|Removing) *$`,
				),
				boilerplateLines(`##\[endgroup\]$`),
			},
		},
		{names: anyProgram, passes: passes{trimGoTest, trimPytestSource, shortenRules}, rules: []rule{
			boilerplateLines(
				`platform \w+ -- Python \d`, `cachedir: \.pytest_cache$`, `=+ test session starts =+$`, `(?:_ ){8,}_? ?$`,
				`-- Docs: https://docs\.pytest\.org/`, `\?   \t\S+\t\[no test files\]$`,
			),
			progressLines(`\[-{10}\] (?:\d+ tests? from |Global test environment )`),
			// A link or archive command, echoed with its objects.
			{match: anyOf(`(?:\S+/)?(?:cc|gcc|[cg]\+\+|clang(?:\+\+)?|ar) .*(?:\S\.o"? +\S+){4}`), why: progress, onSuccess: true},
		}},
		{names: "docker:logs docker:run docker-compose:logs podman:logs kubectl:logs kubectl:rollout journalctl"},
		{names: "kubectl:apply", exact: "-o --output -oyaml", rules: []rule{boilerplateLines(`[\w.-]+/\S+ unchanged$`)}},
		{
			names: "git:add git:commit git:push git:pull git:fetch git:clone git:merge git:rebase git:cherry-pick git:checkout git:switch",
			rules: []rule{progressLines(
				`(?:remote: )?(?:(?:Enumerating|Counting|Compressing|Receiving|Writing|Unpacking) objects|Resolving deltas|Updating files): +\d`,
				`(?:remote: )?Total \d+ \(delta `, `Delta compression using `, `Auto-merging \S+$`,
			)},
		},
		{names: "go", rules: []rule{progressLines(`go: downloading \S+ v\S+$`)}},
		{names: "cargo rustc", rules: []rule{
			progressLines(` +(?:Compiling|Checking|Downloaded|Downloading|Fresh|Documenting) [\w-]+ v\d\S*(?: \(.*\))?$`,
				` +(?:Updating \S+ index|Downloading crates \.\.\.|Blocking waiting for file lock.*)$`, `running \d+ tests?$`),
			boilerplateLines(` += help: for further information visit `, " += note: `#\\[warn\\(.* on by default$",
				`Some errors have detailed explanations: `, `For more information about (?:an|this) error, try `,
				"note: (?:run with `RUST_BACKTRACE=1`|Some details are omitted, run with)"),
		}},
		{names: "pytest py.test", rules: []rule{boilerplateLines(`(?:configfile|testpaths): \S+$`, `plugins: \S+-\d`)}},
		{names: "pip uv poetry", exact: "list freeze show compile tree", rules: []rule{
			progressLines(` *(?:Downloading|Using cached) \S+ \([\d.]+ ?(?:[kMG]i?B|KiB|bytes)\)$`, ` Downloaded \S+$`, ` +[━╸╺]+ [\d.]+/`,
				`Requirement already satisfied: .* \(from [^-]`, `Installing collected packages: `, `  Obtaining dependency information for `,
				`  \w.*(?:: started|: finished with status 'done'|\.\.\. done)$`, `  (?:Created wheel for|Stored in directory:) `),
			boilerplateLines(`\[notice\] (?:A new release of pip|To update, run)`),
			headings(`Collecting [\w.-]+(?:\[\S+\])?(?:[<>=~!]\S+)?(?: \(from .*)?$`),
		}},
		{names: "npm pnpm yarn bun", hosts: true, rules: []rule{
			progressLines(`Progress: resolved \d+, `, `\[\d/\d\] (?:Resolving|Fetching|Linking|Building fresh|Validating) \S+$`,
				`npm http (?:fetch GET [23]\d\d|cache) `, `➤ YN0000: [┌└] `, `➤ YN0013: `, `\+{10,}$`),
			{match: anyOf(`info All dependencies$`), items: anyOf(`[├└]─ \S+@\S+$`), why: progress},
			boilerplateLines(`\d+ packages? (?:is|are) looking for funding$`, "  run `npm fund` for details$",
				`npm notice (?:New \w+ version of npm|Changelog: |To update run)`, `info Visit https://\S+ for documentation`),
		}},
		{names: "jest vitest mocha", rules: []rule{
			boilerplateLines(`Snapshots: +0 total$`, `Ran all test suites`, `   Start at  [\d:]+$`, `⎯+\[\d+/\d+\]⎯$`),
		}},
		{names: "tsc", exact: "--listFiles --listFilesOnly --explainFiles --traceResolution", rules: []rule{
			{match: anyOf(`Errors  Files$`), items: anyOf(` +\d+  \S+:\d+$`), why: duplicate},
		}},
		// The general passes are all that these linters need.
		{names: "eslint ruff mypy golangci-lint", exact: "rule config linters --show-settings --show-files --stdin-filename"},
		{names: "make gmake ninja cmake ctest meson just task tox nox", hosts: true, exact: "-n --dry-run --just-print -p -E help", rules: []rule{
			progressLines(`\[ *\d+(?:%|/\d+)\] (?:Building \w+ object|Linking \w+ \w+|Built target|Compiling \S+ object) `,
				`(?:Consolidate compiler generated dependencies|Scanning dependencies) of target `,
				`-- (?:Detecting \w+ compile.*(?:info|features)(?: - done)?|Check for working .* - skipped|Looking for [^ ]+(?: in \S+)?|Performing Test \S+)$`,
				`g?make\[\d+\]: Nothing to be done for `),
			headings(` +Start +\d+: \S+$`), headings(`g?make(?:\[\d+\])?: (?:Entering|Leaving) directory `),
		}},
		{names: "gcc g++ cc c++ clang clang++", exact: "-E -M -MM -###", rules: []rule{
			// The overloads that the C++ library offered in vain.
			{match: anyOf(`\S+/c\+\+/\S+:\d+:\d+: note: +(?:candidate|template argument deduction|.* is not derived from )`), why: boilerplate, block: true},
		}},
		{names: "mvn mvnw", rules: []rule{
			progressLines(`(?:\[INFO\] )?Download(?:ing|ed) from \S+: \S+(?: \(.*\))?$`, `Progress \(\d+\): `,
				`\[INFO\] (?:Scanning for projects|skip non existing |Copying \d+ resource|Using '\S+' encoding|Changes detected|Recompiling the module|`+
					`Nothing to compile|Compiling \d+ source file|Using auto detected provider|Surefire report directory|Finished at: )`),
			boilerplateLines(`\[(?:INFO|WARNING|ERROR)\] *$`, `\[INFO\] -+(?:\[ \w+ \]-+|< \S+ >-+)?$`, `(?:\[INFO\] )? T E S T S$`, `-{55}$`,
				`\[ERROR\] (?:-> \[Help 1\]$|\[Help 1\] http|To see the full stack trace|Re-run Maven using|For more information about the errors|Please refer to dump files)`),
			headings(`\[INFO\] --- \S+ .*---$`),
		}},
		{names: "gradle gradlew", rules: []rule{
			boilerplateLines(`> Run with --(?:scan|stacktrace|info) `, `> Get more help at `, `To honour the JVM settings `, `Daemon will be stopped `,
				`Starting a Gradle Daemon`, `Consider enabling configuration cache`, `You can use '--warning-mode all'`, `For more on this, please refer to https://docs\.gradle`),
			{match: anyOf(`Here are the highlights of this release:$`), why: boilerplate, block: true},
			headings(`> Task :\S+(?: (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE))?$`),
		}},
		{names: "dotnet", rules: []rule{progressLines(
			`  Determining projects to restore\.\.\.$`, `  Restored \S+ \(in `, `  All projects are up-to-date for restore\.$`,
			`Starting test execution, please wait\.\.\.$`, `A total of \d+ test files matched `,
		)}},
		{names: "terraform:plan terraform:apply terraform:destroy terraform:init terraform:validate terraform:test " +
			"tofu:plan tofu:apply tofu:destroy tofu:init tofu:validate tofu:test", rules: []rule{
			progressLines(`\S.*: (?:Refreshing state|Reading|Creating|Modifying|Destroying|Still \w+ing)\.\.\.(?: \[.*\])?$`, `\S.*: Read complete after `,
				`- (?:Finding \S+ versions matching|Installing \S+ v\d)`),
			boilerplateLines(`\w+ used the selected providers to generate `, `plan\. Resource actions are indicated with `,
				`Note: You didn't use the -out option `, `guarantee to take exactly these actions `, ` +\+ \w+ += \(known after apply\)$`),
		}},
		{names: "apt-get apt:install apt:update apt:upgrade apt:remove", rules: []rule{
			progressLines(`(?:Get|Hit):\d+ \S+://`, `Reading (?:package lists|state information)\.\.\.`, `Building dependency tree`, `\(Reading database \.\.\. `,
				`Selecting previously unselected package `, `Preparing to unpack \S+ \.\.\.$`, `(?:Unpacking|Processing triggers for) \S+ \(.*\) \.\.\.$`,
				`update-alternatives: using `),
			headings(`Setting up \S+ \(.*\) \.\.\.$`),
		}},
	}
})
