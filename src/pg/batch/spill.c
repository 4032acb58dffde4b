/*
 * spill.c
 *		Rows whose groups found no room, waiting on disk for a later pass.
 *
 * A row on disk has a head of fixed size: the size of its tail, and then a Datum and a
 * NULL flag for each field that is passed by value.  The tail has the other fields, as
 * datumSerialize() writes them.  Many rows need none, and so take one read.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "storage/buffile.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "pg/batch/spill.h"

#define MIN_SPLIT_BITS 3
#define MAX_SPLIT_BITS 7

typedef struct Part
{
	BufFile *file;
	int used_bits; /* from the top of the hash, in which all its rows agree */
} Part;

struct SkSpill
{
	int split_bits;
	Part reading; /* no file in the first pass */
	BufFile *writing[1 << MAX_SPLIT_BITS];
	List *waiting;
	size_t head_size;
	StringInfoData row;
	SkVector **vectors; /* NULL until something is read */
};

SkSpill *
sk_make_spill(const SkRows *rows)
{
	SkSpill *spill = palloc0(sizeof(SkSpill));

	/* Each file has a buffer of one block.  Together they get an eighth of the memory. */
	int affordable = pg_leftmost_one_pos64(get_hash_memory_limit() / 8 / BLCKSZ + 1);

	spill->split_bits = Max(MIN_SPLIT_BITS, Min(affordable, MAX_SPLIT_BITS));
	spill->head_size = sizeof(uint32);
	for (int i = 0; i < rows->nfields; i++)
		if (rows->fields[i].by_value)
			spill->head_size += sizeof(Datum) + sizeof(bool);
	initStringInfo(&spill->row);
	return spill;
}

bool
sk_can_spill(const SkSpill *spill)
{
	return spill->reading.used_bits + spill->split_bits <= 64;
}

static void
write_row(SkSpill *spill, BufFile *file, const SkRows *rows, int row)
{
	size_t size = spill->head_size;

	for (int i = 0; i < rows->nfields; i++)
		if (!rows->fields[i].by_value)
			size += datumEstimateSpace(rows->vectors[i]->values[row], rows->vectors[i]->nulls[row],
									   false, rows->fields[i].length);
	enlargeStringInfo(&spill->row, (int) Min(size, PG_INT32_MAX));

	char *head = spill->row.data + sizeof(uint32);
	char *tail = spill->row.data + spill->head_size;

	*(uint32 *) spill->row.data = size - spill->head_size;
	for (int i = 0; i < rows->nfields; i++)
	{
		Datum value = rows->vectors[i]->values[row];
		bool is_null = rows->vectors[i]->nulls[row];

		if (rows->fields[i].by_value)
		{
			memcpy(head, &value, sizeof(Datum));
			head += sizeof(Datum);
			*head++ = (char) is_null;
		}
		else
			datumSerialize(value, is_null, false, rows->fields[i].length, &tail);
	}
	BufFileWrite(file, spill->row.data, size);
}

int
sk_spill_rows(SkSpill *spill, const SkRows *rows, const uint64 *hashes, SkGroup *const *groups)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(spill));
	int nspilled = 0;

	for (int row = 0; row < rows->count; row++)
	{
		if (groups[row])
			continue;

		BufFile **file =
			&spill->writing[hashes[row] << spill->reading.used_bits >> (64 - spill->split_bits)];

		if (*file == NULL)
			*file = BufFileCreateTemp(false);
		write_row(spill, *file, rows, row);
		nspilled++;
	}
	MemoryContextSwitchTo(caller);
	return nspilled;
}

/* The newest files are read first, which keeps the fewest open. */
bool
sk_start_next_pass(SkSpill *spill)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(spill));

	for (size_t i = 0; i < lengthof(spill->writing); i++)
	{
		if (spill->writing[i] == NULL)
			continue;

		Part *part = palloc(sizeof(Part));

		*part = (Part){spill->writing[i], spill->reading.used_bits + spill->split_bits};
		spill->waiting = lappend(spill->waiting, part);
		spill->writing[i] = NULL;
	}
	MemoryContextSwitchTo(caller);

	if (spill->reading.file)
		BufFileClose(spill->reading.file);
	spill->reading.file = NULL;
	if (spill->waiting == NIL)
		return false;

	spill->reading = *(Part *) llast(spill->waiting);
	pfree(llast(spill->waiting));
	spill->waiting = list_delete_last(spill->waiting);
	if (BufFileSeek(spill->reading.file, 0, 0, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(),
				errmsg("could not rewind BatchAgg's temporary file"));
	return true;
}

void
sk_close_spill(SkSpill *spill)
{
	while (sk_start_next_pass(spill))
		;
}

/* False at the end of the file, if that is allowed here. */
static bool
read_bytes(BufFile *file, void *to, size_t size, bool may_end)
{
	size_t got = BufFileRead(file, to, size);

	if (got != size && !(may_end && got == 0))
		ereport(ERROR, errcode_for_file_access(),
				errmsg("BatchAgg's temporary file ends in the middle of a row"));
	return got == size;
}

/* For a row whose head is in the buffer.  Returns its detoasted size. */
static size_t
read_rest_of_row(SkSpill *spill, SkRows *rows, int row)
{
	/* The buffer has grown to fit every row that was written. */
	const char *head = spill->row.data + sizeof(uint32);
	char *tail = spill->row.data + spill->head_size;
	uint32 tail_size = *(uint32 *) spill->row.data;
	size_t size = 0;

	if (tail_size > 0)
		read_bytes(spill->reading.file, tail, tail_size, false);
	for (int i = 0; i < rows->nfields; i++)
	{
		Datum *value = &rows->vectors[i]->values[row];
		bool *is_null = &rows->vectors[i]->nulls[row];

		if (rows->fields[i].by_value)
		{
			memcpy(value, head, sizeof(Datum));
			head += sizeof(Datum);
			*is_null = *head++;
		}
		else
		{
			*value = datumRestore(&tail, is_null);
			size += sk_detoasted_size(*value, *is_null, rows->fields[i].length);
		}
	}
	return size;
}

bool
sk_read_spill(SkSpill *spill, SkRows *rows)
{
	if (spill->vectors == NULL)
	{
		spill->vectors =
			MemoryContextAlloc(GetMemoryChunkContext(spill), rows->nfields * sizeof(SkVector *));
		for (int i = 0; i < rows->nfields; i++)
			spill->vectors[i] = MemoryContextAlloc(GetMemoryChunkContext(spill), sizeof(SkVector));
	}
	memcpy(rows->vectors, spill->vectors, rows->nfields * sizeof(SkVector *));

	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	size_t total = 0;

	rows->count = 0;
	while (rows->count < rows->limit && total <= SK_BATCH_BYTES &&
		   read_bytes(spill->reading.file, spill->row.data, spill->head_size, true))
		total += read_rest_of_row(spill, rows, rows->count++);
	MemoryContextSwitchTo(caller);
	return rows->count > 0;
}
