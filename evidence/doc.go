// Package evidence is the vocabulary that readers speak and replay understands:
// recorded paths, events, actions, views and problems. It does no I/O.
package evidence
