<?php

declare(strict_types=1);

namespace Flow\Tests\Chain\Fixtures;

use Flow\ETL\Operators\BoundStep;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

use function Flow\ETL\DSL\int_schema;

/** A user's transformer: it adds a column that tells how large each row's batch was. */
final class BatchSizes implements Transformer
{
    public function __construct(
        private readonly string $column = 'size',
    ) {}

    public function bind(Schema $input): BoundStep
    {
        return new BoundStep($this, $input->add(int_schema($this->column)));
    }

    public function transform(Rows $rows, Backend $backend): Rows
    {
        $sizes = $backend
            ->builder(int_schema($this->column))
            ->appendMany(array_fill(0, $rows->count(), $rows->count()));

        return $rows->withColumns($this->bind($rows->schema())->output, [$this->column => $sizes->finish()]);
    }
}
