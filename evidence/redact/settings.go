package redact

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
)

// Settings is the content of a redact.json file.
type Settings struct {
	Schema   string    `json:"$schema,omitempty"`
	Patterns []Pattern `json:"patterns,omitempty"`
	// Identities are names to keep out of anything public, beside those that the evidence shows.
	Identities []string `json:"identities,omitempty"`
	// Allow holds regular expressions. A found value that one matches whole is left alone.
	Allow []string `json:"allow,omitempty"`
	// Known are exact values to hide. They never come from a file.
	Known []string `json:"-"`
}

// Pattern is a user's own kind of secret. If Regex has a group, only that is hidden.
type Pattern struct {
	Kind  Kind   `json:"kind"`
	Regex string `json:"regex"`
}

// Load gathers the current user's settings, those of every project that holds one of the paths,
// and the values of secret-named environment variables. An empty path is in no project.
func Load(paths ...string) (Settings, error) {
	var settings Settings
	if config, err := os.UserConfigDir(); err == nil {
		if settings, err = readSettings(filepath.Join(config, "recover", "redact.json")); err != nil {
			return Settings{}, err
		}
	}
	settings.Known = environmentSecrets(os.Environ())
	seen := map[string]bool{}
	for _, path := range paths {
		dir, err := filepath.Abs(path)
		for ; err == nil && path != "" && !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			err = settings.tighten(filepath.Join(dir, ".recover", "redact.json"))
		}
		if err != nil {
			return Settings{}, err
		}
	}
	return settings, nil
}

// tighten adds a project's file. Anyone who can commit can write that, so it may not allow anything.
func (s *Settings) tighten(file string) error {
	project, err := readSettings(file)
	if err != nil {
		return err
	}
	if len(project.Allow) > 0 {
		return fmt.Errorf(`%s: a project's settings can only tighten; move "allow" to your own settings`, file)
	}
	s.Patterns = append(s.Patterns, project.Patterns...)
	s.Identities = append(s.Identities, project.Identities...)
	return nil
}

func readSettings(file string) (Settings, error) {
	var settings Settings
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return settings, nil
	} else if err != nil {
		return settings, err
	}
	if err = json.Unmarshal(data, &settings, json.RejectUnknownMembers(true)); err == nil {
		_, err = New(settings)
	}
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", file, err)
	}
	return settings, nil
}

// New makes a redactor with the settings on top of the built-in rules.
// Its errors do not quote an expression, which may spell out a secret.
func New(settings Settings) (Redactor, error) {
	var r Redactor
	for i, p := range settings.Patterns {
		if p.Kind == "" || len(p.Kind) > 40 || strings.Trim(string(p.Kind), letters[:26]+digits+"-") != "" {
			return r, fmt.Errorf("pattern %d: its kind must be 1 to 40 lower-case letters, digits and hyphens", i+1)
		}
		pattern, err := regexp.Compile(p.Regex)
		if err != nil || p.Regex == "" {
			return r, fmt.Errorf("pattern %d (%s) is not a valid regular expression", i+1, p.Kind)
		}
		r.patterns = append(r.patterns, userPattern{p.Kind, pattern})
	}
	for i, allow := range settings.Allow {
		if _, err := regexp.Compile(allow); err != nil {
			return r, fmt.Errorf("allow entry %d is not a valid regular expression", i+1)
		}
		whole, err := regexp.Compile(`\A(?:` + allow + `)\z`)
		if err != nil {
			return r, fmt.Errorf(`allow entry %d has a \Q without its \E`, i+1)
		}
		r.allowed = append(r.allowed, whole)
	}
	return r.Knowing(settings.Known...), nil
}
