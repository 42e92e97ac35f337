package policy

import (
	"path"
	"strings"

	"example.com/recover/evidence"
)

const (
	credentialNames = ".netrc _netrc .pgpass .pypirc .git-credentials .vault-token .my.cnf .credentials.json credentials.json oauth_creds.json " +
		"credentials.toml credentials.tfrc.json application_default_credentials.json service-account.json secrets.json secrets.yml secrets.yaml " +
		"secrets.toml master.key id_rsa id_dsa id_ecdsa id_ed25519 .dev.vars"
	credentialEndings = ".pem .key .p12 .pfx .jks .keystore .keychain-db .kdbx"
	credentialPaths   = "/.aws/credentials /.kube/config /.docker/config.json /gh/hosts.yml /etc/shadow /.ssh /.aws /.gnupg"
	credentialFolders = "/.gnupg/ /.aws/sso/ /.azure/ /.config/gcloud/ /.password-store/"

	sensitiveNames   = "codeowners sudoers authorized_keys .mcp.json .envrc .npmrc .gitlab-ci.yml jenkinsfile"
	sensitiveFolders = "/.git/hooks/ /.git/config/ /.husky/ /.githooks/ /.github/workflows/ /.circleci/"
)

// isCredential goes by the name alone: the content is never looked at.
func isCredential(file evidence.Path) bool {
	full := strings.ToLower(string(file))
	name := path.Base(full)
	switch {
	case name == ".env" || strings.HasPrefix(name, ".env.") || strings.HasSuffix(name, ".env"):
		return !containsAny(name, "example sample template dist default test schema .d.ts")
	case strings.HasSuffix(path.Dir(full), "/.ssh"):
		return !strings.HasSuffix(name, ".pub") && !among(name, "config known_hosts authorized_keys")
	case name == ".npmrc":
		return file.Dir() == file.Home()
	case name == "auth.json":
		return strings.HasPrefix(file.Dir().Base(), ".") || strings.Contains(full, "/.local/share/")
	case among(path.Ext(name), credentialEndings):
		return !containsAny(full, "/testdata/ /fixtures/ /node_modules/") && !containsAny(name, "cert pub chain.pem")
	}
	for ending := range strings.SplitSeq(credentialPaths, " ") {
		if strings.HasSuffix(full, ending) {
			return true
		}
	}
	return among(name, credentialNames) || containsAny(full, credentialFolders)
}

// isSensitive finds the files that grant access, or that run code with more rights than the agent has.
func isSensitive(file evidence.Path) bool {
	full := strings.ToLower(string(file))
	return among(path.Base(full), sensitiveNames) || containsAny(full+"/", sensitiveFolders)
}

func containsAny(text, words string) bool {
	for word := range strings.SplitSeq(words, " ") {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}
