<?php

declare(strict_types=1);

namespace Flow\Tests\Chain\Fixtures;

use Closure;
use Flow\ETL\Operators\BoundStep;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** A user's transformer that promises to keep the schema. */
final class Mapper implements Transformer
{
    public function __construct(
        private readonly Closure $map,
    ) {}

    public function bind(Schema $input): BoundStep
    {
        return new BoundStep($this, $input);
    }

    public function transform(Rows $rows, Backend $backend): Rows
    {
        return ($this->map)($rows);
    }
}
