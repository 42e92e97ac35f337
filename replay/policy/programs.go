package policy

import (
	"slices"
	"strings"

	"example.com/recover/replay/shell/tools"
)

// program is one row of the table of classes. Its lists are separated by spaces.
type program struct {
	class Class
	// commands are programs, each with its subcommands joined by "/". A "*" stands for any one subcommand.
	commands string
	// with, if set, has the arguments of which one must be given; unless, those that turn the row off.
	with, unless string
}

const trial = "--dry-run -n --dry --check --plan --pretend --preview --local --create-only"

var programs = [...]program{
	{class: DependencyChange, unless: "--dry-run", commands: "npm/install npm/i npm/add npm/ci npm/uninstall npm/remove npm/rm npm/update npm/audit/fix " +
		"pnpm/install pnpm/i pnpm/add pnpm/remove pnpm/rm pnpm/update pnpm/up yarn/install yarn/add yarn/remove yarn/upgrade yarn/up " +
		"bun/install bun/i bun/add bun/remove bun/update deno/add deno/install pip/install pip/uninstall pip3/install pip3/uninstall pipx/install " +
		"uv/add uv/remove uv/sync uv/lock uv/pip/install uv/pip/uninstall uv/tool/install poetry/add poetry/remove poetry/update poetry/install " +
		"pipenv/install pdm/add conda/install conda/remove go/get go/install go/mod/tidy go/mod/edit cargo/add cargo/remove cargo/update cargo/install " +
		"gem/install bundle/add bundle/install bundle/update composer/require composer/remove composer/update composer/install dotnet/add dotnet/remove " +
		"flutter/pub/add dart/pub/add pod/install mix/deps.get brew/install brew/uninstall brew/upgrade apt/install apt/remove apt-get/install apt-get/remove " +
		"apt-get/purge dnf/install yum/install apk/add winget/install choco/install scoop/install install-module install-package"},

	{class: Migration, unless: trial + " --sql status", commands: "prisma/migrate/dev prisma/migrate/deploy prisma/migrate/reset prisma/db/push " +
		"drizzle-kit/push drizzle-kit/migrate alembic/upgrade alembic/downgrade flask/db/upgrade flask/db/downgrade manage.py/migrate manage.py/flush " +
		"django-admin/migrate django-admin/flush knex/migrate:latest knex/migrate:rollback knex/migrate:up knex/migrate:down typeorm/migration:run " +
		"typeorm/migration:revert typeorm/schema:drop flyway/migrate flyway/clean liquibase/update liquibase/rollback goose/up goose/down goose/reset " +
		"dbmate/up dbmate/down dbmate/drop diesel/migration/run diesel/database/reset sqlx/migrate/run sqlx/database/drop sqlx/database/reset " +
		"atlas/migrate/apply atlas/schema/apply dotnet/ef/database supabase/db/push supabase/db/reset supabase/migration/up " +
		"wrangler/d1/migrations/apply mix/ecto.migrate mix/ecto.rollback mix/ecto.drop mix/ecto.reset dropdb"},
	{class: Migration, commands: "rails rake sequelize sequelize-cli", with: "db:migrate db:rollback db:drop db:reset db:schema:load db:migrate:undo db:migrate:undo:all"},
	{class: Migration, commands: "artisan", with: "migrate migrate:fresh migrate:reset migrate:refresh migrate:rollback db:wipe", unless: trial},
	{class: Migration, commands: "migrate", with: "up down drop force"},

	{class: Deploy, commands: "vercel netlify/deploy", with: "--prod --production"},
	{class: Deploy, unless: trial, commands: "vercel/promote vercel/rollback fly/deploy flyctl/deploy firebase/deploy wrangler/deploy wrangler/publish " +
		"wrangler/pages/deploy railway/up serverless/deploy serverless/remove sls/deploy sam/deploy cdk/deploy cdk/destroy sst/deploy eb/deploy " +
		"kamal/deploy cap/production terraform/apply terraform/destroy tofu/apply tofu/destroy pulumi/up pulumi/destroy gcloud/*/deploy " +
		"aws/cloudformation/deploy aws/cloudformation/delete-stack aws/lambda/update-function-code aws/ecs/update-service aws/s3/rb " +
		"az/webapp/deploy az/webapp/up az/group/delete supabase/functions/deploy docker/push npm/publish npm/unpublish pnpm/publish yarn/publish " +
		"bun/publish cargo/publish twine/upload uv/publish poetry/publish gem/push vsce/publish dotnet/nuget/push gh/release/create gh/release/delete gh/repo/delete"},
	{class: Deploy, unless: "--dry-run status history", commands: "kubectl/apply kubectl/delete kubectl/replace kubectl/rollout kubectl/scale " +
		"helm/install helm/upgrade helm/uninstall helm/rollback"},

	{class: CredentialAccess, commands: "gh/auth/token gcloud/auth/print-access-token gcloud/auth/print-identity-token gcloud/secrets/versions/access " +
		"aws/configure/export-credentials aws/secretsmanager/get-secret-value az/account/get-access-token az/keyvault/secret/show vault/read vault/kv/get " +
		"op/read op/item/get pass/show security/find-generic-password security/find-internet-password security/dump-keychain secret-tool/lookup " +
		"kubectl/get/secret kubectl/get/secrets"},
	{class: CredentialAccess, commands: "gpg", with: "--export-secret-keys --export-secret-subkeys"},
	{class: CredentialAccess, commands: "gh/auth/status", with: "-t --show-token"},

	{class: Publish, commands: "gh/*/create gh/*/comment gh/*/edit gh/*/merge gh/*/close gh/*/review gh/*/delete gh/*/upload gh/workflow/run glab/*/create glab/*/merge"},
	{class: Publish, commands: "gh/api", with: "-f -F --field --raw-field --input POST PUT PATCH DELETE"},
	{class: Publish, commands: "curl wget", with: "-d --data --data-binary --data-raw --data-urlencode --json -F --form -T --upload-file --post-data --post-file POST PUT PATCH DELETE"},
	{class: Network, commands: "curl wget http https xh ssh scp sftp ftp nc ncat socat telnet gh glab aws gcloud az kubectl mail sendmail " +
		"invoke-webrequest iwr invoke-restmethod irm send-mailmessage"},
}

// classify gives the classes that a program falls in by its name and arguments.
func classify(c call) (found []Class) {
	if c.has("--help --version") {
		return nil
	}
	words := commandWords(c)
	for _, row := range programs {
		if row.names(words) && (row.with == "" || c.has(row.with)) && !c.has(row.unless) {
			found = append(found, row.class)
		}
	}
	if class := taskClass(c); class != "" && !c.has(trial) {
		found = append(found, class)
	}
	if c.name == "printenv" && containsAny(strings.Join(c.args, " "), "SECRET TOKEN PASSWORD API_KEY PRIVATE_KEY") {
		found = append(found, CredentialAccess)
	}
	if wipesData(c) {
		found = append(found, Migration)
	}
	if c.name == "rsync" && slices.ContainsFunc(c.operands(), func(operand string) bool { return strings.Index(operand, ":") > 1 }) {
		found = append(found, Network)
	}
	if staysLocal(c) {
		found = slices.DeleteFunc(found, func(class Class) bool { return class == Network || class == Publish })
	}
	if !onlyObserves(c) {
		found = append(found, RunProgram)
	}
	return found
}

// commandWords are the program and its operands, with an interpreter passed over for the script or module that it runs.
func commandWords(c call) []string {
	var operands []string
	for i, arg := range c.args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || !among(c.args[i-1], valuedFlags)) {
			operands = append(operands, arg)
		}
	}
	if interprets := c.name == "php" || c.name == "py" || strings.HasPrefix(c.name, "python"); interprets && len(operands) > 0 {
		operands[0] = operands[0][strings.LastIndexAny(operands[0], `/\`)+1:]
		return operands
	}
	return append([]string{c.name}, operands...)
}

// valuedFlags take the next argument, in the programs that have them before a subcommand.
const valuedFlags = "-C --prefix --cwd --dir --filter -F --workspace --project -f --config -n --namespace --context --kubeconfig --profile --region -R --repo -c --app"

func (p program) names(words []string) bool {
	for command := range strings.SplitSeq(p.commands, " ") {
		if !strings.HasPrefix(command, words[0]) {
			continue
		}
		steps := strings.Split(command, "/")
		if len(words) >= len(steps) && slices.EqualFunc(steps, words[:len(steps)], func(step, word string) bool { return step == word || step == "*" }) {
			return true
		}
	}
	return false
}

// taskClass goes by the name of a project's task, as in "npm run deploy" and "make db-migrate".
func taskClass(c call) Class {
	task := tools.Classify(c.name, c.args)
	if task.Class != tools.RunsTasks || len(task.Operands()) == 0 {
		return ""
	}
	words := strings.FieldsFunc(task.Operands()[0], func(r rune) bool { return r < 'a' || r > 'z' })
	named := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return among(word, list) })
	}
	switch {
	case named("test check lint build status generate create new dry preview local docs"):
	case named("deploy"):
		return Deploy
	case named("migrate"), named("db") && named("push reset drop"):
		return Migration
	}
	return ""
}

func wipesData(c call) bool {
	if !among(c.name, "psql mysql mariadb sqlite3 sqlcmd mongosh redis-cli") {
		return false
	}
	statement := strings.ToLower(strings.Join(strings.Fields(c.line()), "_"))
	return containsAny(statement, "drop_table drop_database drop_schema alter_table truncate_ dropdatabase( _flushall _flushdb")
}

// staysLocal reports whether a web client names this machine and no other.
func staysLocal(c call) bool {
	local := func(arg string) bool {
		_, host, _ := strings.Cut("://"+arg[strings.Index(arg, "://")+1:], "://")
		host, _, _ = strings.Cut(strings.TrimPrefix(host, "//"), "/")
		name, _, _ := strings.Cut(host, ":")
		return !strings.Contains(host, "@") && (among(name, "localhost 127.0.0.1 0.0.0.0") || strings.HasPrefix(host, "[::1]"))
	}
	return among(c.name, "curl wget http xh invoke-webrequest iwr invoke-restmethod irm") && slices.ContainsFunc(c.args, local) &&
		!slices.ContainsFunc(c.args, func(arg string) bool { return strings.Contains(arg, "://") && !local(arg) })
}

func onlyObserves(c call) bool {
	verb, _, cmdlet := strings.Cut(c.name, "-")
	switch {
	case among(c.name, "kill pkill killall taskkill chown chgrp xattr scp rsync tar zip curl gpg"), c.name == "fd" && c.has("-x -X --exec --exec-batch"):
		return false
	case cmdlet && among(verb, "get test select sort measure format write out where foreach resolve split compare convertto convertfrom"):
		return true
	}
	return among(c.name, observers) || among(c.name, viewers) || among(c.name, searchers) || tools.Classify(c.name, c.args).Class == tools.Reads
}
