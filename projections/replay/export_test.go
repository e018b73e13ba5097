package replay

import "parlor/domain"

const CacheLife = cacheLife

// BlankHistory has one step, in a game that nothing has happened to.
func BlankHistory(kind domain.Kind, n Narrator) *History {
	h := &History{narrator: n, first: 1, facts: []Fact{{Event: kind.Events[0]()}}, landmarks: []Landmark{{Version: 1}}}
	if kind.Parent == nil {
		h.present = kind.New("").(discloser)
	} else {
		h.present = kind.NewChild(kind.Parent.New(""), "").(discloser)
	}
	return h
}

func (h *History) Tell(e domain.Event, version int64) string { return h.tell(e, version) }

func (l *Library) SetMaxBytes(n int) { l.maxBytes = n }

func (l *Library) SetMaxWhole(events int64) { l.maxWhole = events }

// Cached lists the cached histories, the least recently read first.
func (l *Library) Cached() []string { return l.cache.Keys() }
