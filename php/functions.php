<?php

declare(strict_types=1);

// PHP cannot autoload functions, so every file that declares some is listed here.
require_once __DIR__ . '/Flow/Types/DSL/types.php';
require_once __DIR__ . '/Flow/Filesystem/DSL/functions.php';
require_once __DIR__ . '/Flow/Filesystem/Bridge/AsyncAWS/DSL/functions.php';
require_once __DIR__ . '/Flow/Filesystem/Bridge/Azure/DSL/functions.php';
require_once __DIR__ . '/Flow/Azure/SDK/DSL/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/schema.php';
require_once __DIR__ . '/Flow/ETL/DSL/memory.php';
require_once __DIR__ . '/Flow/ETL/DSL/files.php';
require_once __DIR__ . '/Flow/ETL/Adapter/CSV/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/frames.php';
require_once __DIR__ . '/Flow/ETL/DSL/config.php';
require_once __DIR__ . '/Flow/ETL/DSL/expressions.php';
require_once __DIR__ . '/Flow/ETL/DSL/aggregates.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Parquet/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Arrow/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/windows.php';
require_once __DIR__ . '/Flow/ETL/DSL/choices.php';
require_once __DIR__ . '/Flow/ETL/DSL/numbers.php';
require_once __DIR__ . '/Flow/ETL/DSL/strings.php';
require_once __DIR__ . '/Flow/ETL/DSL/dates.php';
require_once __DIR__ . '/Flow/ETL/DSL/arrays.php';
require_once __DIR__ . '/Flow/ETL/DSL/identity.php';
require_once __DIR__ . '/Flow/ETL/DSL/joins.php';
require_once __DIR__ . '/Flow/ETL/DSL/algorithms.php';
require_once __DIR__ . '/Flow/ETL/DSL/sources.php';
require_once __DIR__ . '/Flow/ETL/DSL/transformations.php';
require_once __DIR__ . '/Flow/ETL/DSL/checks.php';
require_once __DIR__ . '/Flow/ETL/DSL/pipe_verbs.php';
require_once __DIR__ . '/Flow/ETL/DSL/pipe_triggers.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Text/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/XML/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/JSON/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/JSON/JsonSchema/functions.php';
require_once __DIR__ . '/Flow/ETL/DSL/progress.php';
require_once __DIR__ . '/Flow/ETL/DSL/helpers.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Doctrine/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/PDO/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Http/functions.php';
require_once __DIR__ . '/Flow/Bridge/Symfony/HttpFoundation/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/PostgreSql/functions.php';
require_once __DIR__ . '/Flow/PostgreSql/DSL/functions.php';
require_once __DIR__ . '/Flow/Floe/DSL/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Delta/functions.php';
require_once __DIR__ . '/Flow/ETL/Adapter/Excel/DSL/functions.php';
