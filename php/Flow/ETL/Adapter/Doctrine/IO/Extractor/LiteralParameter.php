<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Values\Rows;

/** One value for every batch. */
final class LiteralParameter implements QueryParameter
{
    /** @param ?int $type for a list, an ArrayParameterType */
    public function __construct(
        private readonly string $queryParamName,
        private readonly mixed $value,
        private readonly mixed $type = null,
    ) {}

    public function queryParamName(): string
    {
        return $this->queryParamName;
    }

    public function toQueryParam(Rows $rows): mixed
    {
        return $this->value;
    }

    public function type(): mixed
    {
        return $this->type;
    }
}
