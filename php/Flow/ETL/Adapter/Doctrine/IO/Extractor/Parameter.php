<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\ArrayParameterType;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\Values\Rows;
use Flow\Types\Value\Preview;

/** The distinct values that a column has in the batch, for `IN (:name)`. Null is left out, since it matches nothing. */
final class Parameter implements QueryParameter
{
    /** @param int $type an ArrayParameterType */
    public function __construct(
        private readonly string $queryParamName,
        private readonly Reference $ref,
        private readonly mixed $type = ArrayParameterType::STRING,
    ) {}

    public static function asciis(string $queryParamName, Reference $ref): self
    {
        return new self($queryParamName, $ref, ArrayParameterType::ASCII);
    }

    public static function ints(string $queryParamName, Reference $ref): self
    {
        return new self($queryParamName, $ref, ArrayParameterType::INTEGER);
    }

    public static function strings(string $queryParamName, Reference $ref): self
    {
        return new self($queryParamName, $ref);
    }

    public function queryParamName(): string
    {
        return $this->queryParamName;
    }

    /** @return list<int|string> */
    public function toQueryParam(Rows $rows): array
    {
        $column = $rows->column($this->ref->to());
        $texts = array_values(array_unique(array_filter(
            SqlText::column($column->type(), $column->physicals()),
            is_string(...),
        )));

        return $this->type === ArrayParameterType::INTEGER ? array_map($this->integer(...), $texts) : $texts;
    }

    public function type(): mixed
    {
        return $this->type;
    }

    /** A driver would make 0 of any other text. */
    private function integer(string $text): int
    {
        $digits = (string) preg_replace('/\.0+$/D', '', $text);

        return (string) (int) $digits === $digits
            ? (int) $digits
            : throw new InvalidArgumentException(sprintf(
                'The parameter :%s takes integers, but column "%s" holds %s. Use Parameter::strings(), or cast the column.',
                $this->queryParamName,
                $this->ref->to(),
                Preview::of($text),
            ));
    }
}
