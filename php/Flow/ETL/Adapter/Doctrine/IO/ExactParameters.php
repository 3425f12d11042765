<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Doctrine\DBAL\Types\DecimalType;
use Doctrine\DBAL\Types\FloatType;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\IO\Database\Sql\Statement;
use Flow\Types\Value\Floats;

/** @internal */
final class ExactParameters
{
    /**
     * Drivers turn a float into text by the `precision` setting, which keeps 14 digits.
     *
     * @return array<string, mixed>|list<mixed>
     */
    public static function of(Statement $query): array
    {
        $exact = static fn(mixed $value): mixed => is_float($value) ? Floats::text($value) : $value;
        $parameters = $query->parameters;

        /** @var mixed $value */
        foreach ($parameters as $key => $value) {
            /** @var mixed $type */
            $type = $query->types[$key] ?? null;
            /** @var mixed $converter */
            $converter = is_string($type) ? Type::getType($type) : $type;

            // Another type gets the value as it was given, to convert it.
            if (!$converter instanceof Type || $converter instanceof FloatType || $converter instanceof DecimalType) {
                $parameters[$key] = is_array($value) ? array_map($exact, $value) : $exact($value);
            }
        }

        /** @var array<string, mixed>|list<mixed> */
        return $parameters;
    }
}
