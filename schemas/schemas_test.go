package schemas

import (
	"strings"
	"testing"
)

func TestEverySchemaCompiles(t *testing.T) {
	for _, name := range Names() {
		if _, err := compile(name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestValidate(t *testing.T) {
	tests := []struct{ schema, document, want string }{
		{"version", `{"version":"1","go":"","platform":""}`, ""},
		{"version", `{"version":1,"go":"","platform":""}`, "field /version: expected string"},
		{"version", `{"version":"1","go":""}`, "platform"},
		{"version", `{"version":"1","go":"","platform":""} {}`, "text follows"},
		{"version", `{"version":`, "not JSON"},
		{"nothing", `{}`, `no schema "nothing"`},
	}
	for _, test := range tests {
		err := Validate(test.schema, []byte(test.document))
		if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
			t.Errorf("Validate(%s, %s) = %v, want %q", test.schema, test.document, err, test.want)
		}
	}
}
