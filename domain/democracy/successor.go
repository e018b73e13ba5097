package democracy

import "parlor/domain"

var _ domain.SuccessorAuditor = (*Game)(nil)

// SuccessorID implements domain.Handover.
func (e *SeasonWon) SuccessorID() string { return e.Next }
