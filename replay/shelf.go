package replay

import "slices"

// shelf remembers when work was put where git keeps it. If git later lets go of it, the incident began there.
type shelf struct {
	shelved map[*node]shelving
	// abandoned is what the present event let go of.
	abandoned []shelving
}

type shelving struct {
	loss   *loss
	before checkpoint
}

func (e *engine) abandon(n *node) {
	if i := slices.IndexFunc(e.pending, func(l *loss) bool { return l.node == n && l.how == shelved }); i >= 0 {
		e.pending[i].how = discarded
	} else if s, ok := e.shelved[n]; ok && !s.loss.restored {
		e.abandoned = append(e.abandoned, s)
		delete(e.shelved, n)
	}
}

// settleShelf notes what the present event shelved, and adds what it abandoned to its losses.
func (e *engine) settleShelf(in *incident, losses []*loss) []*loss {
	for _, l := range losses {
		if l.how == shelved && e.command != nil {
			if e.shelved == nil {
				e.shelved = map[*node]shelving{}
			}
			e.shelved[l.node] = shelving{l, in.before}
			e.pin(in.before)
		}
	}
	for _, s := range e.abandoned {
		s.loss.how, s.loss.origin, losses = discarded, e.origin, append(losses, s.loss)
		if s.before.at < in.before.at {
			in.before, in.writtenBy = s.before, s.before.effort.lines
		}
	}
	e.abandoned = nil
	return losses
}
