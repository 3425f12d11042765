<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

/** The parameters for each run of a query. */
final class ParametersSet
{
    /** @var list<array<string, mixed>|list<mixed>> */
    private readonly array $parameters;

    /** @param array<string, mixed>|list<mixed> ...$parameters */
    public function __construct(array ...$parameters)
    {
        $this->parameters = array_values($parameters);
    }

    /** @return list<array<string, mixed>|list<mixed>> */
    public function all(): array
    {
        return $this->parameters;
    }
}
