<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\ColumnEdit;
use Flow\ETL\Values\Schema;

/** @internal */
final class Rename implements ColumnEdit
{
    public function __construct(
        public readonly string $from,
        public readonly string $to,
    ) {}

    public function adds(Schema $input): ?string
    {
        return $this->to;
    }

    public function details(): array
    {
        return ["Rename: {$this->from} → {$this->to}", "Changes columns: {$this->to}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [Projection::rename($input, $this->from, $this->to)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...array_diff($wanted, [$this->to]), $this->from];
    }
}
