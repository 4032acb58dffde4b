/*
 * host.h
 *		What the core asks of the program that it runs in.
 *
 * The server backs these with memory contexts, the tests with malloc.  They
 * never report failure: the host unwinds or aborts instead.  The host also
 * releases whatever is left when a job ends, so sketches have no destructors.
 */
#ifndef SK_HOST_H
#define SK_HOST_H

#include <stddef.h>
#include <string.h>

/* Memory that lasts for the current call. */
extern void *sk_alloc(size_t size);

/*
 * Resizes a block, or makes one if it is NULL, that lasts as long as "owner",
 * which is itself the start of a block; or without one, for the current call.
 */
extern void *sk_resize(void *owner, void *block, size_t size);

/* Accepts NULL. */
extern void sk_free(void *block);

/* Does not return if the user has cancelled. */
extern void sk_check_interrupts(void);

/* For each turn of a loop whose length the user decides. */
static inline void
sk_poll(size_t turn)
{
	if (__builtin_expect((turn & 0xFFFF) == 0xFFFF, 0))
		sk_check_interrupts();
}

/* Touching gigabytes of fresh memory takes too long to do in one go. */
#define SK_POLLED_STEP ((size_t) 16 << 20)

/* A memset() to zero that can be cancelled. */
static inline void *
sk_clear(void *block, size_t size)
{
	char *at = block;

	for (; size > SK_POLLED_STEP; size -= SK_POLLED_STEP, at += SK_POLLED_STEP)
	{
		memset(at, 0, SK_POLLED_STEP);
		sk_check_interrupts();
	}
	memset(at, 0, size);
	return block;
}

/* A memcpy() that can be cancelled. */
static inline void *
sk_copy(void *to, const void *from, size_t size)
{
	size_t done = 0;

	for (; size - done > SK_POLLED_STEP; done += SK_POLLED_STEP)
	{
		memcpy((char *) to + done, (const char *) from + done, SK_POLLED_STEP);
		sk_check_interrupts();
	}
	memcpy((char *) to + done, (const char *) from + done, size - done);
	return to;
}

#endif
