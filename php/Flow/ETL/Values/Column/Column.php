<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Countable;
use Flow\ETL\Foundation\Exception\TypeAssertionException;
use Flow\Types\Type;

/**
 * An immutable run of values of one type. An index outside the column throws InvalidArgumentException.
 *
 * Values are what PHP code sees. Physicals are what is stored; `Physical` lists their forms.
 */
interface Column extends Countable
{
    /** Never optional: the schema says whether nulls are allowed. */
    public function type(): Type;

    public function count(): int;

    public function isNull(int $i): bool;

    public function nullCount(): int;

    public function value(int $i): mixed;

    /** @return list<mixed> */
    public function values(): array;

    public function at(int $i): mixed;

    /** @return list<mixed> */
    public function physicals(): array;

    public function slice(int $offset, int $length): self;

    /** @param list<int> $indices in any order, with repeats */
    public function take(array $indices): self;

    /**
     * The same physicals under another type of the same kind, such as a datetime in another zone.
     *
     * @throws TypeAssertionException
     */
    public function withType(Type $type): self;

    /**
     * The others may come from any backend.
     *
     * @throws TypeAssertionException
     */
    public function concat(self ...$others): self;

    /**
     * The column's buffers in Arrow's layout, as a Floe frame holds them: for each node in pre-order its validity
     * bitmap (empty without nulls), its offsets if it has any, and its values.
     *
     * @return list<string>
     */
    public function encode(): array;
}
