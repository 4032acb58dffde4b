/*
 * input.h
 *		Reading the plan below in batches: heap scans by page, and all else by slot.
 */
#ifndef SK_INPUT_H
#define SK_INPUT_H

#include "pg/batch/evaluator.h"
#include "pg/batch/vector.h"

typedef struct SkInput SkInput;

/*
 * For one scan, in the current memory context.  "heap_scans" come from
 * sk_take_over_heap_scans().
 */
extern SkInput *sk_start_input(PlanState *plan, List *heap_scans, const SkEvaluator *evaluator);

/* Reads a batch, perhaps of no rows.  False at the end. */
extern bool sk_read_input(SkInput *input, SkRows *rows);

#endif
