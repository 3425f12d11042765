<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

/**
 * The SQL of some related functions.
 *
 * @internal
 */
interface Family
{
    /** @return list<string> the names of row functions, and the short names of other functions' classes */
    public function names(): array;

    /**
     * A text that needs no brackets around it.
     *
     * @throws Unsendable
     */
    public function of(Operands $call): string;
}
