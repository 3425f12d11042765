<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema\Validator;

use Flow\ETL\Values\Schema\Definition;

/** A column that can hold a value which the expected one cannot. */
final class MismatchedDefinition
{
    public function __construct(
        private readonly Definition $expected,
        private readonly Definition $given,
    ) {}

    public function expected(): Definition
    {
        return $this->expected;
    }

    public function given(): Definition
    {
        return $this->given;
    }
}
