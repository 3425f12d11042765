<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\SchemaValidationTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SchemaValidator;

/** @internal */
final class Validate implements Node
{
    public function __construct(
        private readonly Schema $expected,
        private readonly SchemaValidator $validator,
    ) {}

    public function details(): array
    {
        return ["Against: {$this->expected->toString()}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new SchemaValidationTransformer($input, $this->expected, $this->validator)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
