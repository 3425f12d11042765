<?php

declare(strict_types=1);

// PHP cannot autoload functions, so every file that declares some is listed here.
require_once __DIR__ . '/Flow/Types/DSL/types.php';
require_once __DIR__ . '/Flow/Filesystem/DSL/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/schema.php';
require_once __DIR__ . '/Flow/ETL/DSL/memory.php';
require_once __DIR__ . '/Flow/ETL/DSL/files.php';
require_once __DIR__ . '/Flow/ETL/Adapter/CSV/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/frames.php';
require_once __DIR__ . '/Flow/ETL/DSL/config.php';
require_once __DIR__ . '/Flow/ETL/DSL/expressions.php';
require_once __DIR__ . '/Flow/ETL/DSL/aggregates.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Parquet/functions.php';
