<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Operators\Step;
use Flow\ETL\Values\Schema;

/**
 * A verb with one input, with its columns still given by name.
 *
 * @internal
 */
interface Node
{
    /** @return list<string> what `explain()` prints under its name */
    public function details(): array;

    /**
     * Binds it. Every error in a plan that can be known without rows is thrown from here.
     *
     * @param bool $afterWrite whether a write stands anywhere upstream
     * @return list<Step>
     */
    public function steps(Schema $input, bool $afterWrite): array;

    /**
     * @param list<string> $wanted the output columns that are used downstream
     * @return list<string> the input columns that it takes to give them, in any order
     */
    public function needs(array $wanted, Schema $input): array;
}
