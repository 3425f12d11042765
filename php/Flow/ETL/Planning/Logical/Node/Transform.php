<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer;
use Flow\ETL\Operators\Transformer\AddRowIndexTransformer;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\UserTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Transform implements Node
{
    public function __construct(
        private readonly Transformer $transformer,
    ) {}

    public function onlyNumbersRows(): bool
    {
        return $this->transformer instanceof AddRowIndexTransformer;
    }

    public function details(): array
    {
        return ['Changes columns known only at run time'];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [
            $this->transformer instanceof AddRowIndexTransformer
                ? new RowIndexStep($input, $this->transformer)
                : new UserTransformer($input, $this->transformer),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
