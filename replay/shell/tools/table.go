package tools

const (
	goFiles     = "*.go"
	pythonFiles = "*.py *.pyi *.ipynb"
	scriptFiles = "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro"
	styleFiles  = "*.css *.scss *.sass *.less"
	webFiles    = scriptFiles + " " + styleFiles + " *.json *.jsonc *.json5 *.html *.md *.mdx *.yml *.yaml *.graphql *.gql *.hbs .prettierrc .babelrc .eslintrc"
	cFiles      = "*.c *.h *.cc *.cpp *.cxx *.hpp *.hh *.m *.mm *.cu *.java *.cs *.proto"
	sourceFiles = goFiles + " " + pythonFiles + " " + webFiles + " " + cFiles +
		" *.rs *.rb *.php *.swift *.kt *.kts *.scala *.dart *.ex *.exs *.hs *.lua *.sh *.bash *.sql *.tf *.toml *.zig *.nix *.ml *.clj *.xml go.mod go.sum"
	lintedFiles    = goFiles + " " + pythonFiles + " " + scriptFiles + " *.rb *.swift *.kt"
	snapshotFiles  = "*.snap *.golden *.ambr */__snapshots__/* */testdata/* */snapshots/*"
	generatedFiles = "*.pb.go *_pb2.py *_pb2_grpc.py *_pb.js *_pb.ts *_gen.* *.gen.* *generated* */generated/* */gen/* *_string.go zz_* mock_*.go *_mock.go" +
		" */mocks/* *.g.dart *.freezed.dart *.sql.go *_templ.go *.d.ts openapi.* swagger.*"
	nodeLocks   = "package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb"
	pythonLocks = "uv.lock poetry.lock pdm.lock Pipfile.lock"
	lockFiles   = nodeLocks + " " + pythonLocks + " go.mod go.sum Cargo.lock Gemfile.lock composer.lock"

	formattingTasks = "fmt format formatter prettier prettify fix autofix style tidy beautify precommit black ruff spotlessapply ktlintformat"
	generatingTasks = "generate gen codegen proto protos protobuf mocks sqlc openapi swagger typegen schema"
	dependencyTasks = "deps install bootstrap setup upgrade update vendor lock"

	viewers = "less more bat od hexdump strings column fold fmt paste comm rev expand unexpand cksum b2sum"

	// Launchers run the command that follows. The package managers in binRunners also start a known tool by its bare name.
	directLaunchers = "npx bunx pnpx uvx cross-env dotenv xvfb-run xcrun"
	launchers       = "uv/run poetry/run pipenv/run pdm/run rye/run pipx/run conda/run bundle/exec npm/exec pnpm/exec pnpm/dlx yarn/dlx yarn/exec bun/x" +
		" mise/exec mise/x go/tool go/run"
	binRunners     = "pnpm yarn bun"
	builtinScripts = "install test init env version link pack top stat"
	launcherValues = "-p --package --with --from --python --project --directory --extra --group --env-file -n --name -e"
)

// rewriters are formatters, fixers and generators.
var rewriters = []Rule{
	{Commands: "gofmt goimports gofumpt golines goimports-reviser gci", Class: Formats, With: "-w -lw -sw --write-output write", Files: goFiles},
	{Commands: "go/fmt go/fix golangci-lint/fmt", Class: Formats, Unless: "-n -diff --diff -d", Files: goFiles},
	{Commands: "modernize fieldalignment", Class: Formats, With: "--fix -fix", Files: goFiles},
	{Commands: "golangci-lint/run", Class: Formats, With: "--fix", Files: goFiles},
	{Commands: "golangci-lint/run", Class: Formats, Files: goFiles, Settings: ".golangci.yml .golangci.yaml .golangci.toml .golangci.json"},
	{Commands: "gopls/rename gorename", Class: Manages, Files: goFiles},
	{Commands: "black isort ruff/format usort/format pyupgrade blue ufmt", Class: Formats, Unless: "--check --check-only --diff", Files: pythonFiles},
	{Commands: "ruff", Class: Formats, With: "--fix --fix-only --add-noqa", Unless: "--diff", Files: pythonFiles},
	{Commands: "ruff/check", Class: Formats, With: "--fix --fix-only --add-noqa", Unless: "--diff", Files: pythonFiles},
	{Commands: "ruff/check", Class: Formats, Unless: "--diff --no-fix", Files: pythonFiles, Settings: ".ruff.toml ruff.toml pyproject.toml"},
	{Commands: "vue-cli-service/lint", Class: Formats, Unless: "--no-fix", Files: scriptFiles},
	{Commands: "autopep8 yapf autoflake docformatter 2to3", Class: Formats, With: "-i --in-place -w -ir -ri", Files: pythonFiles},
	{Commands: "prettier", Class: Formats, With: "--write -w", Files: webFiles},
	{Commands: "biome", Class: Formats, With: "--write --apply --apply-unsafe --fix", Files: webFiles},
	{Commands: "eslint oxlint standard xo tslint next/lint ng/lint deno/lint expo/lint", Class: Formats, With: "--fix", Files: scriptFiles + " *.json"},
	{Commands: "stylelint", Class: Formats, With: "--fix", Files: styleFiles + " *.vue"},
	{Commands: "deno/fmt dprint/fmt oxfmt ultracite/fix", Class: Formats, Unless: "--check", Files: webFiles + " *.toml"},
	{Commands: "jscodeshift codemod", Class: Formats, Unless: "--dry -d", Files: scriptFiles},
	{Commands: "markdownlint markdownlint-cli markdownlint-cli2", Class: Formats, With: "--fix -f", Files: "*.md"},
	{Commands: "mdformat doctoc", Class: Formats, Unless: "--check", Files: "*.md"},
	{Commands: "rustfmt cargo/fmt cargo/fix", Class: Manages, Unless: "--check", Files: "*.rs"},
	{Commands: "cargo/clippy", Class: Manages, With: "--fix", Files: "*.rs Cargo.lock"},
	{Commands: "clang-format clang-tidy google-java-format", Class: Formats, With: "-i --fix -fix --replace", Files: cFiles},
	{Commands: "astyle dotnet/format dotnet/csharpier csharpier", Class: Formats, Unless: "--verify-no-changes --check --dry-run", Files: cFiles},
	{Commands: "rubocop standardrb", Class: Formats, With: "-a -A -x --fix --autocorrect --autocorrect-all --auto-correct", Files: "*.rb *.rake Gemfile Rakefile"},
	{Commands: "php-cs-fixer/fix phpcbf pint rector", Class: Formats, Unless: "--dry-run --test", Files: "*.php"},
	{Commands: "swiftformat", Class: Formats, Unless: "--lint --dryrun", Files: "*.swift"},
	{Commands: "swiftlint swift-format swift/format", Class: Formats, With: "--fix --autocorrect -i --in-place", Files: "*.swift"},
	{Commands: "ktlint", Class: Formats, With: "-F --format", Files: "*.kt *.kts"},
	{Commands: "ktfmt scalafmt", Class: Formats, Unless: "--check --test --dry-run", Files: "*.kt *.kts *.scala *.sbt"},
	{Commands: "dart/format dart/fix flutter/format", Class: Formats, Unless: "--dry-run", Files: "*.dart"},
	{Commands: "mix/format", Class: Formats, Unless: "--check-formatted", Files: "*.ex *.exs *.heex"},
	{Commands: "terraform/fmt tofu/fmt terragrunt/hclfmt", Class: Formats, Unless: "-check", Files: "*.tf *.tfvars *.hcl"},
	{Commands: "shfmt", Class: Formats, With: "-w --write", Files: "*"},
	{Commands: "buf/format", Class: Formats, With: "-w --write", Files: "*.proto"},
	{Commands: "ormolu fourmolu ocamlformat", Class: Formats, With: "-i --inplace --mode", Files: "*.hs *.ml *.mli"},
	{Commands: "stylua zig/fmt nixfmt alejandra taplo/fmt taplo/format yamlfmt cljfmt/fix gleam/format forge/fmt templ/fmt sqlfluff/fix sqlfluff/format",
		Class: Formats, Unless: "--check -lint", Files: "*.lua *.zig *.nix *.toml *.yml *.yaml *.clj *.gleam *.sol *.templ *.sql"},
	{Commands: "prisma/format prisma/db/pull", Class: Manages, Files: "*.prisma"},
	{Commands: "yq", Class: Formats, With: "-i --inplace --in-place", Files: "*"},
	{Commands: "codespell typos misspell", Class: Formats, With: "-w --write-changes", Files: "*"},
	{Commands: "ast-grep sg comby semgrep", Class: Formats, With: "-U --update-all -in-place --autofix", Files: sourceFiles},
	{Commands: "dos2unix unix2dos sd fastmod ed ex vi vim nvim nano", Class: Formats, Files: "*"},
	{Commands: "fd fdfind", Class: Manages, With: "-x -X --exec --exec-batch", Files: "*"},
	{Commands: "parallel", Class: Manages, With: "-i -pi -w --write --fix", Files: "*"},
	{Commands: "pre-commit/run prek/run lint-staged lefthook/run treefmt trunk/fmt", Class: Manages, Files: "*"},
	{Commands: "jest vitest playwright/test bun/test", Class: Manages, With: "-u --updateSnapshot --update --update-snapshots", Files: snapshotFiles},
	{Commands: "pytest go/test", Class: Manages, With: "-update --update --snapshot-update", Files: snapshotFiles},
	{Commands: "cargo/insta", Class: Manages, Files: snapshotFiles},
	{Commands: "go/generate buf/generate protoc sqlc/generate mockgen mockery stringer wire swag templ/generate prisma/generate graphql-codegen " +
		"openapi-generator openapi-generator-cli dart/run/build_runner controller-gen tree-sitter/generate oapi-codegen drizzle-kit/generate", Class: Generates, Files: generatedFiles + " _journal.json"},
	{Commands: "shadcn shadcn-ui", Class: Manages, Files: "package.json components.json globals.css index.css tailwind.config.* utils.ts */components/ui/* " + nodeLocks},
	{Commands: "next", Class: Manages, Files: "next-env.d.ts tsconfig.json"},
	{Commands: "rails/generate rails/g rails/db:migrate rake/db:migrate", Class: Manages, Files: "routes.rb schema.rb structure.sql"},
}

// managers are package managers.
var managers = []Rule{
	{Commands: "go/mod/init", Class: Manages, Files: "go.mod", Creates: "go.mod"},
	{Commands: "go/mod/tidy go/mod/edit go/mod/download go/mod/vendor go/get go/work", Class: Manages, Unless: "-diff -json", Files: "go.mod go.sum go.work go.work.sum"},
	{Commands: "npm/init pnpm/init yarn/init bun/init", Class: Manages, Files: "package.json", Creates: "package.json"},
	{Commands: "npm/ci", Class: Builds},
	{Commands: "npm/install npm/i npm/add npm/uninstall npm/remove npm/rm npm/update npm/dedupe npm/version npm/pkg npm/audit/fix npm/prune npm/link " +
		"pnpm/install pnpm/i pnpm/add pnpm/remove pnpm/rm pnpm/update pnpm/up pnpm/approve-builds yarn/install yarn/add yarn/remove yarn/upgrade yarn/up " +
		"bun/install bun/i bun/add bun/remove bun/update expo/install ncu npm-check-updates changeset/version",
		Class: Manages, Unless: "-g --global --dry-run --no-save --frozen-lockfile --immutable", Files: "package.json pnpm-workspace.yaml " + nodeLocks},
	{Commands: "deno/add deno/install deno/remove", Class: Manages, Files: "deno.json deno.jsonc deno.lock package.json"},
	{Commands: "cargo/init", Class: Manages, Files: "Cargo.toml .gitignore", Creates: "Cargo.toml"},
	{Commands: "cargo/add cargo/remove cargo/rm cargo/upgrade cargo/new", Class: Manages, Files: "Cargo.toml Cargo.lock"},
	{Commands: "cargo", Class: Manages, Unless: "--locked --frozen", Files: "Cargo.lock"},
	{Commands: "uv/add uv/remove uv/init uv/version poetry/add poetry/remove poetry/init poetry/version pdm/add pdm/remove rye/add rye/remove pipenv/install pipenv/uninstall",
		Class: Manages, Files: "pyproject.toml Pipfile " + pythonLocks},
	{Commands: "uv/sync uv/lock poetry/lock poetry/install poetry/update pdm/install pdm/lock pdm/update pipenv/lock", Class: Manages, Unless: "--frozen --locked --check", Files: pythonLocks},
	{Commands: "pip-compile", Class: Manages, Files: "requirements*.txt"},
	{Commands: "bundle", Class: Manages, Files: "Gemfile.lock"},
	{Commands: "bundle/add bundle/remove", Class: Manages, Files: "Gemfile Gemfile.lock"},
	{Commands: "composer/require composer/remove composer/update composer/install", Class: Manages, Files: "composer.json composer.lock"},
	{Commands: "dotnet/add dotnet/remove dotnet/sln dotnet/package", Class: Manages, Files: "*.csproj *.fsproj *.sln *.slnx *.props packages.lock.json"},
	{Commands: "flutter/pub dart/pub", Class: Manages, Files: "pubspec.yaml pubspec.lock"},
	{Commands: "mix/deps.get mix/deps.update pod swift/package terraform/init nix/flake", Class: Manages, Files: "mix.lock Podfile.lock Package.resolved .terraform.lock.hcl flake.lock"},
	{Commands: "mise/use", Class: Manages, Unless: "-g --global", Files: "mise.toml .mise.toml .tool-versions"},
}

// others write nothing of the project's, or run code that decides.
var others = []Rule{
	{Commands: "which type whereis file stat du df tree jq xxd od hexdump strings column fold fmt paste join comm rev expand unexpand less more bat cksum " +
		"b2sum printenv id groups ps pgrep lsof uptime free locale tput yes expr bc look zcat zgrep fd ag ack cloc tokei getent sw_vers arch uuidgen vm_stat " +
		"kill pkill killall jobs history alias clear sync chown chgrp xattr echo printf test true false pwd cygpath wslpath tasklist taskkill", Class: Reads},
	{Commands: "gh glab ssh ping dig nslookup host nc netstat ss ifconfig ip top man open xdg-open code pbcopy pbpaste xclip say osascript sysctl " +
		"journalctl systemctl launchctl tmux screen psql mysql redis-cli mongosh kubectl aws gcloud az brew apt apt-get dpkg dnf yum apk nvm " +
		"rustup pyenv go/version go/env go/doc go/list go/mod npm/ls npm/view npm/audit npm/outdated npm/info npm/whoami npm/config mise/tasks mise/ls mise/trust", Class: Talks},
	{Commands: "gh/pr/checkout gh/repo/sync glab/mr/checkout gt/checkout gt/sync gt/restack jj/new jj/edit jj/rebase jj/restore hg/update hg/revert svn/update svn/revert", Class: Switches},
	{Commands: "gh/pr/merge", Class: Switches, With: "-d --delete-branch"},
	{Commands: "go gcc g++ cc c++ clang clang++ rustc javac java kotlinc swift swiftc xcodebuild zig ghc cabal stack cmake ctest ninja meson bazel dotnet msbuild " +
		"tsc vue-tsc tsup vite webpack rollup esbuild parcel astro nuxt nuxi svelte-check ng expo storybook mocha ava karma cypress playwright nyc c8 knip " +
		"py.test unittest coverage mypy pyright basedpyright ty flake8 pylint pycodestyle bandit pip pip3 uv poetry venv virtualenv compileall py_compile " +
		"uvicorn gunicorn flask streamlit http.server json.tool sphinx-build mkdocs hugo jekyll serve http-server nodemon " +
		"golangci-lint staticcheck govulncheck gosec gotestsum gopls dupl deadcode goreleaser shellcheck hadolint yamllint actionlint rspec phpunit phpstan mix flutter dart " +
		"docker docker-compose podman helm terraform vercel netlify wrangler firebase supabase prisma sqlite3 pdflatex latexmk act gh/repo/clone gh/run/download gh/release/download Invoke-Pester", Class: Builds},
	{Commands: "go/run node nodejs tsx ts-node deno deno/run ruby php lua Rscript julia", Class: Interprets},
	{Commands: "npm npm/run npm/run-script pnpm pnpm/run yarn yarn/run bun bun/run deno/task make gmake just task mise mise/run mise/r turbo turbo/run nx nx/run lerna/run " +
		"gradle gradlew mvn mvnw sbt rake composer poe invoke tox nox hatch mage dune", Class: RunsTasks},
}
