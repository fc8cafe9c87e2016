#include "model/shape.h"

bool node_term_matches(const NodeTerm *term, Sym node_name, Labels node_labels)
{
    FOR_EACH (field, term->fields)
        if (!requirement_holds(field, node_name))
            return false;
    return term->labels.count + term->fields.count > 0 &&
           requirements_match(term->labels, node_labels);
}

bool node_terms_allow(NodeTerms required, Sym node_name, Labels node_labels)
{
    FOR_EACH (term, required)
        if (node_term_matches(term, node_name, node_labels))
            return true;
    return required.count == 0;
}

bool node_rules_select(const NodeRules *rules, Sym node_name, Labels node_labels)
{
    return labels_include(node_labels, rules->node_selector) &&
           node_terms_allow(rules->affinity.required, node_name, node_labels);
}

bool host_ports_conflict(HostPorts a, HostPorts b)
{
    FOR_EACH (x, a)
        FOR_EACH (y, b)
            if (x->port == y->port && x->protocol == y->protocol &&
                (x->address == y->address || x->address == SYM_ANY_ADDRESS ||
                 y->address == SYM_ANY_ADDRESS))
                return true;
    return false;
}

const Shape *shape_share(Pool *pool, const Shape *shape)
{
    return pool_share_through(pool, shape->request.at, shape, sizeof *shape);
}

const Shape *shape_with_gates(Pool *pool, const Shape *shape, Syms gates)
{
    if (shape->gates.at == gates.at)
        return shape;
    Shape changed = *shape;
    changed.gates = gates;
    return shape_share(pool, &changed);
}
