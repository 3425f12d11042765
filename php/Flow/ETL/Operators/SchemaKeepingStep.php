<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Schema;

/**
 * A step whose columns are those of its input.
 *
 * @internal
 */
abstract class SchemaKeepingStep implements Step
{
    public function __construct(
        protected readonly Schema $schema,
    ) {}

    final public function input(): Schema
    {
        return $this->schema;
    }

    final public function output(): Schema
    {
        return $this->schema;
    }
}
