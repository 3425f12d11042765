<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Flow\Types\Type;
use Generator;

/**
 * A decoded response.
 *
 * @internal
 */
interface Body
{
    /** The last value at the path: null if there is none, and text for a number that is no integer. */
    public function value(DottedPath $path): bool|int|string|null;

    /** Whether the path is there, be it with null. */
    public function has(DottedPath $path): bool;

    /** @return Generator<string, scalar|array<array-key, mixed>> by its path, each value outside the lists, and each list that has items */
    public function outline(): Generator;

    /** @return ?int how many items are at the path, or null if that is no list */
    public function count(DottedPath $path): ?int;

    /** Whether there is nothing at the path, or null, or an empty text, list or object. */
    public function isEmpty(DottedPath $path): bool;

    /** As PHP arrays, to be cast to the type. */
    public function toArrays(Type $type): mixed;
}
