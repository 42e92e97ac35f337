package toolcall

// OnlyLooks judges an unfamiliar tool by the verbs in its name.
func OnlyLooks(name string) bool { return onlyLooks(name) }
