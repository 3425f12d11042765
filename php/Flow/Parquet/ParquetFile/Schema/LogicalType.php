<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile\Schema;

/** What the stored values of a Parquet column mean. Units of time are left out, since every unit reads as one type. */
enum LogicalType
{
    case STRING;
    case ENUM;
    case JSON;
    case UUID;
    case DECIMAL;
    case UNSIGNED;
    case DATE;
    case TIME;
    case TIMESTAMP;
    case LIST;
    case MAP;

    /** @internal Whether `Column::flat()` may pair the two. */
    public function annotates(PhysicalType $type): bool
    {
        return in_array(
            $type,
            match ($this) {
                self::STRING, self::ENUM, self::JSON => [PhysicalType::BYTE_ARRAY],
                self::UUID => [PhysicalType::FIXED_LEN_BYTE_ARRAY],
                self::UNSIGNED, self::TIME => [PhysicalType::INT32, PhysicalType::INT64],
                self::DATE => [PhysicalType::INT32],
                self::TIMESTAMP => [PhysicalType::INT64],
                self::DECIMAL, self::LIST, self::MAP => [],
            },
            true,
        );
    }
}
