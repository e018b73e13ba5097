package verify

import (
	"context"

	"parlor/domain"
)

// checkSuccessor checks the hand-over to the next season or the rematch, which
// no game can see from inside one stream.
func (f *fold) checkSuccessor(ctx context.Context) error {
	if f.next == "" {
		return nil
	}
	auditFirst := func(domain.Event) error { return nil }
	if auditor, ok := f.game.(domain.SuccessorAuditor); ok {
		auditFirst = auditor.AuditSuccessor
	}
	if err := f.auditInSuccessor(ctx, func(domain.Event) bool { return true }, auditFirst); err != nil {
		return err
	}
	if carrier, ok := f.game.(domain.Carrier); ok {
		return f.auditInSuccessor(ctx, carrier.Carries, carrier.AuditCarried)
	}
	return nil
}

// auditInSuccessor audits the first wanted event of the successor.
func (f *fold) auditInSuccessor(ctx context.Context, wanted func(domain.Event) bool, audit func(domain.Event) error) error {
	rec, event, err := f.find(ctx, f.next, wanted)
	if err != nil {
		return err
	} else if event == nil {
		return finding(f.handover, "it hands over to %s, which does not take over", f.next)
	}
	return guard(rec, func() error { return audit(event) })
}
