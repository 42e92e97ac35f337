package redact

import (
	"slices"
	"testing"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

func TestProviderRulesAgreeWithAFullDecode(t *testing.T) {
	var file struct {
		Rules []struct {
			ID            Kind
			Regex, Filter string
			SecretGroup   int
			Keywords      []string
			SkipReport    bool
		}
	}
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &file); err != nil {
		t.Fatal(err)
	}
	rules := providerRules()
	for _, want := range file.Rules {
		if want.Regex == "" || slices.Contains(replaced, string(want.ID)) || want.SkipReport && !secretPart(want.ID) {
			continue
		}
		if len(rules) == 0 || rules[0].ID != want.ID {
			t.Fatalf("the rule %s is missing", want.ID)
		}
		got := rules[0]
		rules = rules[1:]
		got.decode()
		sameKeywords := slices.Equal(got.Keywords, want.Keywords) || got.ID == "kubernetes-secret-yaml"
		if !sameKeywords || got.Regex != want.Regex || got.Filter != want.Filter || got.SecretGroup != want.SecretGroup {
			t.Errorf("the rule %s differs; its keywords are %q, want %q", want.ID, got.Keywords, want.Keywords)
		}
	}
	if len(rules) > 0 {
		t.Errorf("the rule %s should be left out", rules[0].ID)
	}
}
