<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader\StreamLoader;

/** What is printed for each batch. */
enum Output
{
    case rows;
    case schema;
    case rows_and_schema;
    case rows_count;
    case column_count;
    case rows_and_column_count;
}
