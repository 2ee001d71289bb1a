#pragma once

#include "api/files/bundle.h"
#include "api/files/node.h"

/* About the bytes of memory that `xml_read` would take. */
double xml_cost(struct bytes bytes);

/* The root of a map's or a tileset's XML. Fails with the line and the cause. Refuses entities. */
const struct node *xml_read(struct scope *scope, const struct file *file);

/* The name of the root element, without reading further. NULL if the bytes do not start as XML. */
const char *xml_root_name(struct scope *scope, struct bytes bytes);

/* Also true of a .tmx that is too damaged to show what it is. */
bool is_meant_as_xml(struct scope *scope, const struct file *file);
