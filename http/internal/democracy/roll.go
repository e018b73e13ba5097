package democracy

// maxShown is how many people of a list a page shows before it is unfolded.
const maxShown = 12

// roll is a list of people as a page shows it, which is short and has the viewer in sight.
type roll struct {
	// Spenders and Others are in sight.
	Spenders []rollEntry
	Others   []rollEntry
	Folded   []rollEntry
	// Unnamed counts those who are not even in Folded.
	Unnamed int
}

type rollEntry struct {
	person
	You bool
}

// OutOfSight counts those whom the folded list stands for.
func (r roll) OutOfSight() int { return len(r.Folded) + r.Unnamed }

// Squad is the roll of a team.
func (p *people) Squad(side int) roll { return p.roll(p.Teams[side].nameList, true) }

// Callers is the roll of those who called the last fight right.
func (p *people) Callers() roll { return p.roll(p.CalledIt, false) }

func (p *people) roll(list nameList, withSpending bool) roll {
	r := roll{Unnamed: list.More}
	for i, member := range list.Members {
		entry := rollEntry{person: member, You: member.account == p.viewer.account}
		switch {
		case i >= maxShown && !entry.You:
			r.Folded = append(r.Folded, entry)
		case withSpending && member.total() > 0:
			r.Spenders = append(r.Spenders, entry)
		default:
			r.Others = append(r.Others, entry)
		}
	}
	return r
}
