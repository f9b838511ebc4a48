/* Takes the options of common/hand_over.h. */
#include "common/hand_over.h"

/* One work-group posts so many words to the host's Mailbox, as one record, and leaves the first few zero. */
kernel void post_words(global long *words, uint count, uint cleared, global ulong2 *mailbox, uint tag, uint tags_at)
{
    FOR_SHARE_OF_GROUP(i, count)
    {
        post_in_record(mailbox, i, words[i], tag, tags_at);
        if (i < cleared)
        {
            words[i] = 0;
        }
    }
    if (tags_at != 0)
    {
        post_tag((global uint *)mailbox + tags_at, tag);
    }
}
