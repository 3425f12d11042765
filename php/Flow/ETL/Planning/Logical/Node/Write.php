<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Loader;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Write implements Node
{
    public function __construct(
        public readonly Loader $loader,
    ) {}

    public function details(): array
    {
        return ['Loader: ' . Expressions::shortName($this->loader)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new WriteStep($input, $this->loader)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
