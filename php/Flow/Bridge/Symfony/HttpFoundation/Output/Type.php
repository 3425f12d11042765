<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Output;

enum Type: string
{
    case CSV = 'csv';
    case JSON = 'json';
    case XML = 'xml';
    case PARQUET = 'parquet';

    public function toContentTypeHeader(): string
    {
        return ($this === self::CSV ? 'text/' : 'application/') . $this->value;
    }
}
