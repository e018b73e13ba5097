package match

import (
	"errors"

	"parlor/domain"
)

// SuccessorID implements domain.Handover.
func (e *RematchMade) SuccessorID() string { return e.Next }

// AuditSuccessor implements domain.SuccessorAuditor.
func (m *Match) AuditSuccessor(first domain.Event) error {
	created, ok := first.(*MatchCreated)
	if !ok || created.Previous != m.ID || created.Room != m.Room() {
		return errors.New("the rematch does not carry on from the match before")
	}
	return nil
}
