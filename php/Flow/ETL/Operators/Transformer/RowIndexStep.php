<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Closure;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * Runs `add_row_index()`, which unlike a user's transformer has a native form and does not mind how batches are cut.
 *
 * @internal
 */
final class RowIndexStep extends BatchStep
{
    /** @param bool $onlyRises whether the numbers just keep an order, so that an engine may leave gaps */
    public function __construct(
        Schema $input,
        public readonly AddRowIndexTransformer $transformer,
        public readonly bool $onlyRises = false,
    ) {
        parent::__construct($input, $transformer->bind($input)->output);
    }

    public function start(Backend $backend): Closure
    {
        $numbers = $this->transformer->fresh();

        return static fn(Rows $rows, int $_firstRowIndex): Outcome => new Outcome($numbers->transform($rows, $backend));
    }

    public function functions(): array
    {
        return [];
    }

    public function label(): string
    {
        return 'Transformer: AddRowIndexTransformer';
    }
}
